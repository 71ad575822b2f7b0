import { get, send } from "../shell/api.js";
import { emit } from "../shell/ui.js";

export function loadCart() {
  return get("/api/cart");
}

export async function addToCart(sku) {
  const cart = await send("POST", "/api/cart/items", { sku, quantity: 1 });
  emit("cart:changed", cart);
}

export async function setQuantity(sku, quantity) {
  const cart = await send("PUT", `/api/cart/items/${sku}`, { quantity });
  emit("cart:changed", cart);
  return cart;
}
