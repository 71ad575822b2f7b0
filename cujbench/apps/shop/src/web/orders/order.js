import { get, pause } from "../shell/api.js";
import { h, money, picture, row } from "../shell/ui.js";

const POLL_INTERVAL_MS = 500;
const MAX_POLLS = 8;

async function settled(id) {
  for (let poll = 0; poll < MAX_POLLS; poll++) {
    const order = await get(`/api/orders/${id}`);
    if (order.status !== "processing") return order;
    await pause(POLL_INTERVAL_MS);
  }
  return null;
}

function orderLine({ image, quantity, name, total }) {
  const label = h("span", {}, `${quantity} × ${name}`);
  return h("div", { class: "row" }, picture(image), label, h("span", {}, money(total)));
}

export async function render(view, id) {
  view.replaceChildren(h("h1", {}, "One moment…"), h("p", { class: "muted" }, `Order ${id}`));
  const order = await settled(id);
  if (!order) {
    const message = "We could not confirm your order yet. Please do not order again.";
    view.append(h("p", { class: "error", role: "alert" }, message));
    return;
  }
  const items = h(
    "div",
    { class: "panel" },
    order.lines.map(orderLine),
    row(`${order.delivery.name} delivery`, money(order.delivery.price)),
    row("Paid", money(order.payment.paid), { id: "paid", class: "row total" }),
  );
  const details = h(
    "div",
    { class: "panel" },
    h("h2", {}, `Order ${id}`),
    h("p", {}, order.ship_to),
    h("p", { class: "muted" }, order.payment.method),
  );
  view.replaceChildren(
    h("h1", { id: "order-status" }, `Your order is ${order.status}`),
    h("div", { class: "columns" }, items, details),
  );
}
