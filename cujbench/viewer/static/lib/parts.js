// The small pieces that every page is made of.

import { fill, h } from "./dom.js";

export const empty = (text) => h("p.empty", {}, text);

/** A plain Error is a message for the person. Any other is a bug, and reaches the console too. */
export function problem(error) {
  if (error.name !== "Error") reportError(error);
  return h("p.empty.problem", { role: "alert" }, error.message);
}

/** `tone` is bad, warn, good or accent. */
export const badge = (text, tone) => h("span.badge", { class: tone }, text);

export function code(text, tone) {
  return text ? h("pre.code", { class: tone, tabindex: 0 }, text) : null;
}

/** A titled section, or nothing if it would be empty. */
export function section(title, ...content) {
  const present = content.flat().filter(Boolean);
  return present.length ? h("section", {}, h("h3", {}, title), present) : null;
}

/** Names and values, without those that are missing. */
export function facts(entries) {
  const present = Object.entries(entries ?? {}).filter(([, v]) => v !== null && v !== undefined);
  const shown = (v) => (typeof v !== "object" || v instanceof Node ? v : JSON.stringify(v));
  const rows = present.map(([name, value]) => [
    h("dt", {}, name),
    h("dd", {}, typeof value === "boolean" ? String(value) : shown(value)),
  ]);
  return rows.length ? h("dl.facts", {}, rows) : null;
}

/** A section that starts closed. */
export function folded(title, content) {
  return content ? h("details.folded", {}, h("summary", {}, title), content) : null;
}

export function table(columns, rows) {
  const heads = columns.map((name) => (name instanceof Node ? name : h("th", {}, name)));
  return h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows));
}

export const numeric = (name) => h("th.num", {}, name);

/** A table row that leads somewhere as a whole. It should also hold a link, for the keyboard. */
export function linkedRow(to, id, ...cells) {
  const onclick = (event) => {
    if (!event.target.closest("a") && getSelection().isCollapsed) location.hash = to;
  };
  return h("tr.linked", { "data-id": id, onclick }, cells);
}

/** Fill `holder` from a tool's first page, and return a button that fetches the next. */
export function pager(holder, first, key, load, render) {
  const footer = h("p.more");
  let shown = 0;
  const add = async (page) => {
    holder.append(...(await render(page[key])));
    shown += page[key].length;
    const more = (event) => {
      event.target.disabled = true;
      load(page.next_offset)
        .then(add)
        .catch((error) => fill(footer, problem(error)));
    };
    fill(
      footer,
      shown
        ? `${shown.toLocaleString("en")} of ${page.total.toLocaleString("en")}`
        : "Nothing matches.",
      page.next_offset !== undefined && h("button", { onclick: more }, "Show more"),
    );
  };
  return add(first).then(() => footer);
}

export function searchBox(name, placeholder, value, oninput) {
  const attributes = { type: "search", name, placeholder, "aria-label": placeholder, value };
  return h("input", { ...attributes, oninput, autocomplete: "off" });
}

/** `options` is a list of values, or of [value, text]. */
export function choice(name, options, value, onchange) {
  const items = options
    .map((option) => (Array.isArray(option) ? option : [option, option]))
    .map(([own, text]) => h("option", { value: own, selected: own === value }, text));
  return h("select", { name, "aria-label": name, onchange }, items);
}

export function toggle(name, text, checked, onchange) {
  const box = h("input", {
    type: "checkbox",
    name,
    value: "true",
    checked: Boolean(checked),
    onchange,
  });
  return h("label.toggle", {}, box, text);
}

/** Controls whose values become the parameters of the address that `to` builds. */
export function filters(to, ...controls) {
  const apply = (event) => {
    event.preventDefault();
    location.hash = to(Object.fromEntries(new FormData(form)));
  };
  const form = h("form.toolbar", { onsubmit: apply, onchange: apply }, controls);
  return form;
}

/** Links of which one is current: [text, address, is current]. */
export function segments(links) {
  const link = ([text, to, on]) => h("a", { href: to, "aria-current": on && "true" }, text);
  return h("nav.segments", {}, links.map(link));
}
