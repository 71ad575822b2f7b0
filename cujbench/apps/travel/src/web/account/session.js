// The member's pass, and the header's view of their wallet.

import { api, cookie } from "../portal/api.js";
import { Part, euros, html } from "../portal/part.js";

export function signedIn() {
  return Boolean(cookie("member"));
}

export async function signIn(number, pin) {
  const { pass } = await api("POST", "/api/passes", { number, pin });
  document.cookie = `member=${pass}; Path=/; Secure; SameSite=Lax`;
}

export function wallet() {
  return api("GET", "/api/wallet");
}

class Chip extends Part {
  connectedCallback() {
    this.draw(html`<button>Sign in</button>`);
    this.when("click", "button", () => this.tell("portal:go", { path: "/account" }));
    this.hear("account:loaded", ({ number, credit }) => {
      this.draw(html`<button>Member ${number} · <b id="credit">${euros(credit)}</b></button>`);
    });
  }
}

customElements.define("account-chip", Chip);
