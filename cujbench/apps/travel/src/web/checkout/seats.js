// The seat map. It is loaded only when there is a trip to seat.

import { api } from "../portal/api.js";
import { Part, html } from "../portal/part.js";

const STYLE = `
  .coach { display: grid; grid-template: repeat(4, auto) / repeat(6, 1fr); grid-auto-flow: column; gap: 10px; }
`;

class Seats extends Part {
  constructor() {
    super(STYLE);
    this.when("click", "[data-seat]", (button) => this.pick(button));
  }

  async load(train, day) {
    const { seats } = await api("GET", `/api/seats?${new URLSearchParams({ train, day })}`);
    const buttons = seats.map(
      ({ seat, free }) => html`<button class="quiet" data-seat="${seat}" ${free ? "" : "disabled"}>${seat}</button>`,
    );
    this.draw(html`<div class="stack"><h2>Reserve a seat</h2><div class="coach">${buttons}</div></div>`);
  }

  pick(button) {
    const seat = button.dataset.seat;
    if (!seat) return;
    this.find("[data-seat]:not(.quiet)")?.classList.add("quiet");
    button.classList.remove("quiet");
    this.tell("checkout:seat", seat);
  }
}

customElements.define("checkout-seats", Seats);
