import { loadCart } from "../cart/client.js";
import { paymentMethods } from "../payment/methods.js";
import { send } from "../shell/api.js";
import { attempt, emit, field, h, money, navigate, row } from "../shell/ui.js";
import { showDeliveryOptions } from "../shipping/options.js";

const COUNTRIES = {
  DE: "Germany",
  FR: "France",
  NL: "Netherlands",
  GB: "United Kingdom",
  US: "United States",
};

function addressFields() {
  const input = (name, type = "text") => h("input", { id: name, name, type, required: true });
  const countries = Object.entries(COUNTRIES).map(([value, name]) => h("option", { value }, name));
  return h(
    "div",
    { class: "fields" },
    field("Email", input("email", "email")),
    field("Street", input("street")),
    field("Postcode", input("postcode")),
    field("Country", h("select", { id: "country", name: "country" }, countries)),
  );
}

async function placeOrder(form) {
  const { email, street, postcode, country, delivery, card } = Object.fromEntries(new FormData(form));
  const details = { email, street, postcode, country, delivery, card };
  const order = await send("POST", "/api/checkout", details);
  emit("cart:changed", { lines: [], count: 0 });
  navigate(`/orders/${order.order_id}`);
}

export async function render(view) {
  const [cart, methods] = await Promise.all([loadCart(), paymentMethods()]);
  const options = h("div", { id: "delivery" });
  const totals = h("div", {}, row("Delivery", "–"));
  const outcome = h("div");
  const pay = h("button", { id: "place-order", disabled: true }, "Place order");

  function quote() {
    const { country, postcode } = form.elements;
    pay.disabled = true;
    attempt(options, () => showDeliveryOptions(options, country.value, postcode.value));
  }

  function showTotals({ detail: { price } }) {
    const total = { amount: cart.subtotal.amount + price.amount, currency: price.currency };
    totals.replaceChildren(
      row("Delivery", money(price)),
      row("Total", money(total), { id: "total", class: "row total" }),
    );
    pay.disabled = false;
  }

  async function submit(event) {
    event.preventDefault();
    pay.disabled = true;
    await attempt(outcome, () => placeOrder(form));
    pay.disabled = false;
  }

  const lines = cart.lines.map((line) => row(`${line.quantity} × ${line.name}`, money(line.total)));
  const ask = h("button", { id: "quote", type: "button", class: "quiet", onclick: quote }, "Show options");
  const form = h(
    "form",
    { class: "columns", onsubmit: submit },
    h("div", {}, addressFields(), h("h2", {}, "Delivery"), h("p", {}, ask), options),
    h("div", { class: "panel" }, h("h2", {}, "Your order"), lines, totals, methods, pay, outcome),
  );
  form.addEventListener("delivery:chosen", showTotals);
  view.replaceChildren(h("h1", {}, "Checkout"), form);
}
