// The trip on hold. It outlives a reload, and the header says that it is there.

import { Part, html } from "../portal/part.js";

const KEY = "checkout.hold";

export function heldId() {
  return sessionStorage.getItem(KEY);
}

export function keep(id) {
  if (id) sessionStorage.setItem(KEY, id);
  else sessionStorage.removeItem(KEY);
  document.dispatchEvent(new Event("checkout:held"));
}

class Basket extends Part {
  connectedCallback() {
    this.hear("checkout:held", () => this.refresh());
    this.when("click", "button", () => this.tell("portal:go", { path: "/checkout" }));
    this.refresh();
  }

  refresh() {
    this.draw(heldId() ? html`<button class="tag">Unpaid trip on hold</button>` : "");
  }
}

customElements.define("checkout-basket", Basket);
