// What an agent is told: the alert and the taxonomy. And which signals the snapshot has.

import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { facts, section } from "../lib/parts.js";

const TABLES = ["steps", "requests", "console", "storage", "spans", "logs", "metrics", "changes"];

function terms(list) {
  const describe = ({ description, routes = [], resources = [] }) =>
    h("span", {}, description, " ", h("span.mono.muted", {}, [...routes, ...resources].join("  ")));
  return facts(Object.fromEntries(list.map((term) => [term.name, describe(term)])));
}

export function aboutView(s) {
  const counts = {
    ...Object.fromEntries(TABLES.map((name) => [name, s.counts[name]])),
    screenshots: s.screenshots.length || undefined,
    files: s.files.length || undefined,
  };
  const shown = Object.entries(counts).map(([name, n]) => [
    name,
    n?.toLocaleString("en") ?? h("span.muted", {}, "not collected"),
  ]);
  const { start, onset, end } = s.window;
  const { guide, components, layers, types } = s.taxonomy;
  const told = [
    h("div.card", {}, section("Alert", h("p.prose", {}, s.alert))),
    components.length > 0 &&
      h(
        "div.card",
        {},
        section("How to answer", h("p", {}, guide)),
        section("Components", terms(components)),
        section("Layers", terms(layers)),
        section("Types", terms(types)),
      ),
  ];
  const held = h(
    "div.card",
    {},
    section("Evidence", facts(Object.fromEntries(shown))),
    section("Window", facts({ start: moment(start), onset: moment(onset), end: moment(end) })),
    section("Digest", h("p.mono", {}, s.digest)),
  );
  return {
    node: h("div.scroll.sunken", {}, h("div.columns", {}, h("div.column", {}, told), held)),
  };
}
