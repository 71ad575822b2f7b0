import { productGrid } from "../catalog/card.js";
import { get } from "../shell/api.js";
import { h } from "../shell/ui.js";

const STORAGE_KEY = "hearth.seen";
const REMEMBERED = 5;

function seen() {
  return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]");
}

export function rememberSeen(sku) {
  const others = seen().filter((each) => each !== sku);
  localStorage.setItem(STORAGE_KEY, JSON.stringify([sku, ...others].slice(0, REMEMBERED)));
}

/** A section that fills itself, and stays empty if there is nothing to suggest. */
export function suggestions(title, sku = "") {
  const section = h("section", { id: "suggestions" });
  get("/api/recommendations", { sku, seen: seen().join(",") })
    .then(({ products }) => {
      if (products.length) section.append(h("h2", {}, title), productGrid(products));
    })
    .catch((error) => console.warn(`No suggestions: ${error.message}`));
  return section;
}
