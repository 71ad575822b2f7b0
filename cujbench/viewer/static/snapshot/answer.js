// The label. This is the only view of a snapshot that asks the server for it.

import { fill, h } from "../lib/dom.js";
import {
  FIELDS,
  answerText,
  blockLink,
  causalLines,
  causesOf,
  groupLinks,
  groupText,
  isCorrected,
  labelFacts,
} from "../lib/label.js";
import { badge, empty, facts, section } from "../lib/parts.js";
import { reviewCard } from "./review.js";
import { verifyCard } from "./verify.js";

function cause(s, fault) {
  const fields = FIELDS.filter((field) => fault[field]).map((field) =>
    h("div", {}, h("span.muted", {}, field), h("strong", {}, fault[field])),
  );
  const others = fault.alternatives.map((other) =>
    answerText(Object.fromEntries(FIELDS.map((f) => [f, other[f] ?? fault[f]]))),
  );
  return [
    h("div.figures", {}, fields),
    others.length > 0 && h("p.muted", {}, `Also accepted: ${others.join("; ")}`),
    h(
      "div.ids",
      {},
      fault.blocks.map((block) => blockLink(s.id, causalLines(block))),
    ),
  ];
}

function profile(s, [name, key]) {
  const title = [
    `${name} profile `,
    key.knowable ? badge("can be known", "good") : badge("cannot be known", "warn"),
  ];
  const groups = key.evidence.map((group) =>
    h("div.finding", {}, h("p", {}, groupText(group)), groupLinks(s.id, group.ids)),
  );
  return h("section", {}, h("h3", {}, title), groups);
}

export async function answerView(s) {
  const label = await s.api.get("answer");
  if (!label)
    return { node: empty("This snapshot has no label. Give it one with: cujbench label") };
  const node = h("div.scroll.sunken");
  const show = (present) => fill(node, columns(s, present, show));
  return { node: show(label) };
}

function columns(s, label, show) {
  const causes = causesOf(label);
  const profiles = Object.entries(label.profiles).map((entry) => profile(s, entry));
  const { injection, review, verification } = label;
  const verdict = isCorrected(label) ? "corrected" : "confirmed";
  const layers = {
    injection: injection.by,
    review: review ? `${review.ruling.finding} (model-labelled)` : "none",
    verification: verification ? `${verdict} by ${verification.by} on ${verification.on}` : "none",
  };
  const injected = injection.causes.map(answerText).join("; ");
  const found = [
    h(
      "div.card",
      {},
      section(
        causes.length > 1 ? "Causes" : "Cause",
        causes.flatMap((fault) => cause(s, fault)),
        isCorrected(label) && h("p.muted", {}, `Corrected. The injected label: ${injected}`),
      ),
    ),
    review && reviewCard(s, review),
    verifyCard(s, label, show),
    profiles.length > 0 && h("div.card", {}, h("h2", {}, "Decisive evidence"), profiles),
  ];
  const about = h(
    "div.card",
    {},
    section("Scenario", labelFacts(label)),
    section("Structure", facts(label.structure)),
    section("Label layers", facts(layers)),
  );
  return h("div.columns", {}, h("div.column", {}, found), about);
}
