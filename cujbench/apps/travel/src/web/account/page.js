// Signing in, and a member's tickets.

import { api } from "../portal/api.js";
import { DAYS, Part, euros, html } from "../portal/part.js";
import { signIn, signedIn, wallet } from "./session.js";

function ticketRow(ticket) {
  const action = html`<button class="quiet" data-refund="${ticket.reference}">Refund</button>`;
  return html`<div class="card row ticket">
    <p class="grow">
      <b>${ticket.route}</b>
      <small>${DAYS[ticket.day]} · ${ticket.train} · <span data-train="${ticket.train}"></span></small>
    </p>
    <span>${euros(ticket.paid)}</span>
    ${ticket.state === "valid" ? action : html`<span class="tag">Refunded</span>`}
  </div>`;
}

class Page extends Part {
  connectedCallback() {
    this.draw(html`<form class="card row">
      <label>Member number<input id="number" autocomplete="off" /></label>
      <label>PIN<input id="pin" type="password" autocomplete="off" /></label>
      <button id="sign-in">Sign in</button>
    </form>`);
    this.when("submit", "form", async () => {
      await signIn(this.find("#number").value, this.find("#pin").value);
      await this.load();
    });
    this.when("click", "[data-refund]", ({ dataset }) => this.tell("refund:asked", { reference: dataset.refund }));
    this.hear("booking:changed", () => signedIn() && this.load());
    if (signedIn()) this.attempt(() => this.load());
  }

  async load() {
    const member = await wallet();
    this.tell("account:loaded", member);
    const { tickets } = await api("GET", "/api/tickets");
    this.draw(html`<div class="columns">
      <div class="stack">
        <div class="row"><h2 class="grow">Your tickets</h2><span class="tag">${member.railcard.name}</span></div>
        ${tickets.map(ticketRow)}
      </div>
      <slot name="aside"></slot>
    </div>`);
    for (const note of this.shadowRoot.querySelectorAll("[data-train]")) this.track(note);
  }

  async track(note) {
    const running = await api("GET", `/api/running/${note.dataset.train}`).catch(() => null);
    note.textContent = running?.status ?? "No live information";
  }
}

customElements.define("account-page", Page);
