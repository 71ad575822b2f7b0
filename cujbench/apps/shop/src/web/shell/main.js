// The shell: the header, and the router that loads each team's page on demand.

import "../cart/badge.js";
import { mountCurrencyPicker } from "../currency/picker.js";
import { get } from "./api.js";
import { KIND, startSpan } from "./tracer.js";
import { h, navigate, problem } from "./ui.js";

const PAGES = [
  [/^\/(?:search)?$/, "../catalog/listing.js"],
  [/^\/products\/([\w-]+)$/, "../catalog/product.js"],
  [/^\/cart$/, "../cart/page.js"],
  [/^\/checkout$/, "../checkout/page.js"],
  [/^\/sign-in$/, "../account/sign-in.js"],
  [/^\/orders$/, "../orders/history.js"],
  [/^\/orders\/([\w-]+)$/, "../orders/order.js"],
];

async function showPage() {
  const path = location.pathname;
  const span = startSpan("page view", KIND.internal, { "url.path": path });
  // Each view gets its own element, so a slow page cannot draw over a newer one.
  const view = h("div", {}, h("p", { class: "muted" }, "Loading…"));
  document.querySelector("main").replaceChildren(view);
  try {
    const [pattern, module] = PAGES.find(([candidate]) => candidate.test(path));
    const { render } = await import(module);
    await render(view, path.match(pattern)[1]);
    span.end();
  } catch (error) {
    view.replaceChildren(h("h1", {}, "We could not load this page"), problem(error));
    span.end(error);
  }
}

function showAccountLink() {
  const link = document.querySelector("#account-link");
  const signedIn = localStorage.getItem("hearth.email") !== null;
  link.textContent = signedIn ? "Your orders" : "Sign in";
  link.href = signedIn ? "/orders" : "/sign-in";
}

async function showBanner() {
  const { banner } = await get("/api/config");
  document.querySelector("#banner").textContent = banner;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/']");
  if (!link || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  navigate(link.getAttribute("href"));
});

document.querySelector("#search").addEventListener("submit", (event) => {
  event.preventDefault();
  navigate(`/search?${new URLSearchParams({ q: document.querySelector("#query").value })}`);
});

addEventListener("popstate", showPage);
addEventListener("currency:changed", showPage);
addEventListener("account:changed", showAccountLink);

showAccountLink();
showBanner().catch(console.warn);
mountCurrencyPicker(document.querySelector("#currency")).catch(console.error);
showPage();
