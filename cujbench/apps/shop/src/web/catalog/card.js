import { h, money, picture } from "../shell/ui.js";

export function productGrid(products) {
  return h("div", { class: "grid" }, products.map(productCard));
}

function productCard({ sku, name, image, price }) {
  const caption = h("p", {}, h("span", {}, name), h("b", {}, money(price)));
  const link = { class: "product-card", href: `/products/${sku}`, "data-sku": sku };
  return h("a", link, picture(image), caption);
}
