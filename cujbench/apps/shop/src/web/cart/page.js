import { suggestions } from "../recommendation/strip.js";
import { attempt, h, money, picture, row } from "../shell/ui.js";
import { loadCart, setQuantity } from "./client.js";

export async function render(view) {
  const contents = h("div");
  const outcome = h("div");

  function stepper(line, change, label, text) {
    const onclick = () =>
      attempt(outcome, async () => draw(await setQuantity(line.sku, line.quantity + change)));
    return h("button", { class: "quiet", "aria-label": label, onclick }, text);
  }

  function cartLine(line) {
    return h(
      "div",
      { class: "row cart-line", "data-sku": line.sku },
      picture(line.image),
      h("span", {}, line.in_stock ? line.name : `${line.name} (sold out)`),
      stepper(line, -1, "One fewer", "−"),
      h("b", { class: "quantity" }, line.quantity),
      stepper(line, 1, "One more", "+"),
      h("span", {}, money(line.total)),
    );
  }

  function draw(cart) {
    if (cart.lines.length === 0) {
      contents.replaceChildren(h("p", { class: "muted" }, "Your cart is empty."));
      return;
    }
    const summary = h(
      "div",
      { class: "panel" },
      row("Subtotal", money(cart.subtotal), { id: "subtotal" }),
      h("a", { id: "to-checkout", class: "button", href: "/checkout" }, "Check out"),
    );
    const lines = h("div", { class: "panel" }, cart.lines.map(cartLine));
    contents.replaceChildren(h("div", { class: "columns" }, lines, summary));
  }

  draw(await loadCart());
  view.replaceChildren(h("h1", {}, "Your cart"), contents, outcome, suggestions("Add a little extra"));
}
