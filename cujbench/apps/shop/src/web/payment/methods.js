import { get } from "../shell/api.js";
import { field, h } from "../shell/ui.js";

export async function paymentMethods() {
  const { methods } = await get("/api/payment/methods");
  const options = methods.map(({ id, label }) => h("option", { value: id }, label));
  return field("Pay with", h("select", { id: "card", name: "card" }, options));
}
