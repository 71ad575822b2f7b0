// The search bar.

import { api } from "../portal/api.js";
import { DAYS, Part, html } from "../portal/part.js";
import "./results.js";

function field(id, label, choices, chosen) {
  const options = choices.map(
    ([value, text]) => html`<option value="${value}" ${value === chosen ? "selected" : ""}>${text}</option>`,
  );
  return html`<label>${label}<select id="${id}" name="${id}">${options}</select></label>`;
}

class Search extends Part {
  connectedCallback() {
    this.when("submit", "form", (form) => this.search(form));
    this.attempt(() => this.load());
  }

  async load() {
    const { stations } = await api("GET", "/api/stations");
    const places = stations.map((station) => [station.code, station.name]);
    const party = [1, 2, 3, 4].map((count) => [count, count]);
    this.draw(html`<form class="card row">
      ${field("from", "From", places, "AMS")} ${field("to", "To", places, "BRU")}
      ${field("day", "Day", Object.entries(DAYS), "mon")} ${field("passengers", "Passengers", party, 1)}
      <button id="search">Find trains</button>
    </form>`);
  }

  search(form) {
    const search = Object.fromEntries(new FormData(form));
    search.passengers = Number(search.passengers);
    sessionStorage.setItem("planner.search", JSON.stringify(search));
    this.tell("portal:go", { path: "/" });
    this.tell("planner:searched", search);
  }
}

customElements.define("planner-search", Search);
