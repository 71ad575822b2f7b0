// Small helpers that every page uses.

export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat());
  return element;
}

export function money({ amount, currency }) {
  const format = new Intl.NumberFormat("en-US", { style: "currency", currency });
  const places = format.resolvedOptions().maximumFractionDigits;
  return format.format(amount / 10 ** places);
}

export function picture(src) {
  const image = h("img", { src, alt: "" });
  image.addEventListener("error", () => (image.src = "/static/shell/no-photo.svg"), { once: true });
  return image;
}

export function field(label, control) {
  return h("label", { class: "field" }, label, control);
}

export function row(label, value, attributes = {}) {
  return h("div", { class: "row", ...attributes }, h("span", {}, label), h("span", {}, value));
}

export function problem(error) {
  console.error(error);
  const message = error.name === "ApiError" ? error.message : "Something went wrong.";
  return h("p", { class: "error", role: "alert" }, message);
}

/** Run `action`, and show in `outlet` why it failed, if it does. */
export async function attempt(outlet, action) {
  outlet.replaceChildren();
  try {
    await action();
  } catch (error) {
    outlet.replaceChildren(problem(error));
  }
}

export function emit(name, detail) {
  dispatchEvent(new CustomEvent(name, { detail }));
}

export function navigate(url) {
  history.pushState(null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}
