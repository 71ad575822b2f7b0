import { get } from "../shell/api.js";
import { h } from "../shell/ui.js";
import { productGrid } from "./card.js";

export async function render(view) {
  const q = new URLSearchParams(location.search).get("q");
  const { products } = await (q ? get("/api/search", { q }) : get("/api/products"));
  const title = q ? `Results for “${q}”` : "Good things for every day";
  const nothing = h("p", { class: "muted" }, "Nothing matches. Try another word.");
  view.replaceChildren(h("h1", {}, title), products.length ? productGrid(products) : nothing);
}
