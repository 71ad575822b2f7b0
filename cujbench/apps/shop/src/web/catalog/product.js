import { addToCart } from "../cart/client.js";
import { rememberSeen, suggestions } from "../recommendation/strip.js";
import { get } from "../shell/api.js";
import { attempt, h, money, picture } from "../shell/ui.js";

export async function render(view, sku) {
  const product = await get(`/api/products/${sku}`);
  const outcome = h("div");

  async function add() {
    await addToCart(sku);
    const link = h("a", { id: "checkout-now", href: "/checkout" }, "Check out now");
    outcome.append(h("p", { class: "notice" }, "Added to your cart. ", link));
  }

  const button = h(
    "button",
    { id: "add-to-cart", disabled: !product.in_stock, onclick: () => attempt(outcome, add) },
    product.in_stock ? "Add to cart" : "Sold out",
  );
  const details = h(
    "div",
    {},
    h("p", { class: "muted" }, product.category),
    h("h1", {}, product.name),
    h("p", { id: "price" }, money(product.price)),
    h("p", {}, product.description),
    button,
    outcome,
  );
  view.replaceChildren(
    h("div", { class: "product" }, picture(product.image), details),
    suggestions("You may also like", sku),
  );
  rememberSeen(sku);
}
