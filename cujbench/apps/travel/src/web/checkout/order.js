// From a chosen train to a ticket.

import { api, cookie } from "../portal/api.js";
import { DAYS, Part, euros, html } from "../portal/part.js";
import { heldId, keep } from "./basket.js";
import "./refund.js";

const USUAL_SEARCH = { day: "mon", passengers: 1 };

class Order extends Part {
  connectedCallback() {
    this.hear("trip:chosen", (choice) => this.start(choice));
    this.hear("checkout:seat", (seat) => this.reserve(seat));
    this.when("click", "[data-pay]", (button) => this.pay(button.dataset.pay));
    if (heldId()) this.attempt(async () => this.show(await api("GET", `/api/holds/${heldId()}`)));
  }

  async start({ train, travelClass }) {
    const { day, passengers } = JSON.parse(sessionStorage.getItem("planner.search")) ?? USUAL_SEARCH;
    this.draw(html`<h2>Your trip</h2>`);
    this.tell("portal:go", { path: "/checkout" });
    const hold = await api("POST", "/api/holds", { train, day, passengers, class: travelClass });
    keep(hold.id);
    await this.show(hold);
  }

  async show(hold) {
    const { train } = hold;
    this.draw(html`<div class="columns">
      <checkout-seats class="card"></checkout-seats>
      <div class="card stack">
        <h2>${train.route}</h2>
        <p>${DAYS[hold.day]} at ${train.departs.slice(0, 5)}<small>${train.id}, ${hold.class} class</small></p>
        <p>Passengers: ${hold.passengers}<small>${hold.railcard}</small></p>
        <p id="seat"></p>
        <p class="big" id="total"></p>
        <button data-pay="card">Pay by card</button>
        ${cookie("member") ? html`<button data-pay="credit" class="quiet">Pay with credit</button>` : ""}
      </div>
    </div>`);
    this.update(hold);
    await import("./seats.js");
    await this.find("checkout-seats").load(train.id, hold.day);
  }

  update(hold) {
    this.find("#seat").textContent = hold.seat ? `Seat ${hold.seat}` : "No seat reserved";
    this.find("#total").textContent = euros(hold.total);
  }

  async reserve(seat) {
    this.update(await api("PUT", `/api/holds/${heldId()}/seat`, { seat }));
  }

  async pay(method) {
    const ticket = await api("POST", "/api/tickets", { hold: heldId(), method });
    keep(null);
    this.draw(html`<div class="card stack" id="ticket">
      <h2>You are booked</h2>
      <p>${ticket.route}, ${DAYS[ticket.day]}<small>${ticket.train} · ticket ${ticket.reference}</small></p>
      <p class="big">${euros(ticket.paid)}</p>
    </div>`);
    this.tell("booking:changed");
  }
}

customElements.define("checkout-order", Order);
