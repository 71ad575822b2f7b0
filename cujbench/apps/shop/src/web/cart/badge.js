import { h } from "../shell/ui.js";
import { loadCart } from "./client.js";

const STYLE = `
  :host { display: inline-flex; gap: 8px; align-items: center; }
  b { min-width: 26px; border-radius: 13px; background: #c2552f; color: #fff;
      font-size: 14px; line-height: 26px; text-align: center; }
`;

class CartBadge extends HTMLElement {
  #count = h("b", { id: "cart-count" }, "–");
  #changed = false;

  connectedCallback() {
    this.attachShadow({ mode: "open" }).append(h("style", {}, STYLE), "Cart", this.#count);
    addEventListener("cart:changed", (event) => {
      this.#changed = true;
      this.#show(event.detail);
    });
    loadCart()
      .then((cart) => this.#changed || this.#show(cart))
      .catch((error) => console.warn(`No cart count: ${error.message}`));
  }

  #show(cart) {
    this.#count.textContent = cart.count;
  }
}

customElements.define("cart-badge", CartBadge);
