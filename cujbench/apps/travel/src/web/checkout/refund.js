// Giving a ticket up. The portal places this inside the account page.

import { api } from "../portal/api.js";
import { Part, euros, html } from "../portal/part.js";

class Refund extends Part {
  connectedCallback() {
    this.hear("refund:asked", ({ reference }) => this.offer(reference));
    this.when("click", "#confirm", () => this.confirm());
  }

  async offer(reference) {
    this.url = `/api/refunds/${reference}`;
    const terms = await api("GET", this.url);
    this.draw(html`<div class="card stack">
      <h2>Refund ${reference}</h2>
      <p><span class="big" id="refund">${euros(terms.refund)}</span><small>after a fee of ${euros(terms.fee)}</small></p>
      <button id="confirm">Refund as credit</button>
    </div>`);
  }

  async confirm() {
    const terms = await api("POST", this.url, {});
    this.draw(html`<p class="card" id="refunded">${euros(terms.refund)} was added to your credit.</p>`);
    this.tell("booking:changed");
  }
}

customElements.define("checkout-refund", Refund);
