import { get } from "../shell/api.js";
import { emit, h } from "../shell/ui.js";

const COOKIE = "currency";
const ONE_YEAR = 365 * 24 * 60 * 60;

function chosenCurrency() {
  const pairs = document.cookie.split("; ").map((pair) => pair.split("="));
  return pairs.find(([name]) => name === COOKIE)?.[1] ?? "EUR";
}

export async function mountCurrencyPicker(select) {
  const { currencies = [] } = await get("/api/currencies");
  select.replaceChildren(...currencies.map(({ code }) => h("option", { value: code }, code)));
  select.value = chosenCurrency();
  select.addEventListener("change", () => {
    document.cookie = `${COOKIE}=${select.value}; path=/; max-age=${ONE_YEAR}; samesite=lax`;
    emit("currency:changed");
  });
}
