import { get } from "../shell/api.js";
import { h, money } from "../shell/ui.js";

function choice(option, index, outlet) {
  const onchange = () => announce(outlet, option);
  const radio = { type: "radio", name: "delivery", value: option.id, checked: index === 0 };
  return h(
    "label",
    { class: "row choice", "data-delivery": option.id },
    h("input", { ...radio, onchange }),
    h("span", {}, `${option.name}, ${option.days} working days`),
    h("b", {}, money(option.price)),
  );
}

function announce(outlet, option) {
  outlet.dispatchEvent(new CustomEvent("delivery:chosen", { detail: option, bubbles: true }));
}

export async function showDeliveryOptions(outlet, country, postcode) {
  const { options } = await get("/api/shipping/quotes", { country, postcode });
  outlet.replaceChildren(...options.map((option, index) => choice(option, index, outlet)));
  announce(outlet, options[0]);
}
