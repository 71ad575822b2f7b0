import { get } from "../shell/api.js";
import { h, money, picture } from "../shell/ui.js";

function orderLink(order) {
  return h(
    "a",
    { class: "row order", href: `/orders/${order.id}` },
    picture(order.lines[0].image),
    h("span", {}, `Order ${order.id}`),
    h("span", { class: "muted" }, order.status),
    h("b", {}, money(order.payment.paid)),
  );
}

export async function render(view) {
  const { orders } = await get("/api/orders");
  const list = orders.length ? orders.map(orderLink) : "You have not ordered anything yet.";
  view.replaceChildren(h("h1", {}, "Your orders"), h("div", { class: "panel" }, list));
}
