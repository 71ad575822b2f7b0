// The trains that a search found, with their fares.

import { api } from "../portal/api.js";
import { DAYS, Part, euros, html } from "../portal/part.js";

class Trip extends Part {
  connectedCallback() {
    this.when("click", ".choose", () => this.choose());
  }

  show(offer, travelClass) {
    this.choice = { train: offer.id, travelClass };
    this.draw(html`<div class="card row">
      <img src="/ui/planner/${offer.brand.toLowerCase()}.svg" width="40" height="40" alt="" />
      <div class="grow">
        <span class="big">${offer.departs.slice(0, 5)} – ${offer.arrives.slice(0, 5)}</span>
        <small>${offer.id} · <span id="running"></span></small>
      </div>
      <div><span class="big price">${euros(offer.cents)}</span><small>${offer.peak ? "Peak" : "Off-peak"}</small></div>
      <button class="choose">Choose</button>
    </div>`);
    api("GET", `/api/running/${offer.id}`)
      .catch(() => ({ status: "No live information" }))
      .then(({ status }) => (this.find("#running").textContent = status));
  }

  choose() {
    this.tell("trip:chosen", this.choice);
  }
}

class Results extends Part {
  connectedCallback() {
    this.draw(html`<div class="card stack"><h2>Where to next?</h2><p>Four cities, three trains a day.</p></div>`);
    this.hear("planner:searched", (search) => this.load(search, "second"));
    this.when("click", "[data-class]", (button) => this.load(this.search, button.dataset.class));
  }

  async load(search, travelClass) {
    this.search = search;
    const query = new URLSearchParams({ from: search.from, to: search.to, day: search.day, class: travelClass });
    const { offers, railcard } = await api("GET", `/api/offers?${query}`);
    const tab = (name, text) =>
      html`<button data-class="${name}" class="${name === travelClass ? "" : "quiet"}">${text}</button>`;
    this.draw(html`<div class="stack">
      <div class="row">
        <h2 class="grow">${offers[0]?.route ?? "No trains"}, ${DAYS[search.day]}</h2>
        ${railcard ? html`<span class="tag">${railcard.name}</span>` : ""}
        ${tab("second", "2nd class")} ${tab("first", "1st class")}
      </div>
      ${offers.map((offer) => html`<planner-trip id="${offer.id}"></planner-trip>`)}
    </div>`);
    for (const offer of offers) this.find(`#${offer.id}`).show(offer, travelClass);
  }
}

customElements.define("planner-trip", Trip);
customElements.define("planner-results", Results);
