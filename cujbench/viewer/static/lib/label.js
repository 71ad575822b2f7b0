// Showing a label.

import { h } from "./dom.js";
import { badge, facts } from "./parts.js";
import { isEvidenceId, place } from "./route.js";

export const FIELDS = ["component", "layer", "type"];
const IDS_SHOWN = 3;

export function answerText(answer) {
  if (answer.component === "none") return "healthy";
  const fields = FIELDS.map((field) => answer[field]).filter(Boolean);
  return (
    fields.join(" · ") ||
    [...new Set(answer.blocks.map((block) => block.file.split("/").at(-1)))].join(", ")
  );
}

export const isCorrected = (label) => label.verification?.causes.length > 0;

/** What grading uses: a person's correction, or else the injected causes. */
export const causesOf = (label) => (isCorrected(label) ? label.verification : label.injection).causes;

export const isDisputed = (review) => !["sound", "hard"].includes(review.ruling.finding);

export function labelText(label) {
  return causesOf(label).map(answerText).join("; ");
}

/** The last word on a label, if anyone has had one. */
export function standing(label) {
  if (label.verification) return badge(isCorrected(label) ? "corrected" : "verified", "good");
  if (label.review) return isDisputed(label.review) ? badge("disputed", "bad") : badge("reviewed");
  return null;
}

export function labelFacts(label) {
  const { scenario, family, template, difficulty, split, app } = label;
  return facts({ scenario, family, template, difficulty, split, app, ...label.categories });
}

/** A label's block leaves its last line out; one of no width is the gap where code is missing. */
export function causalLines(block) {
  const gap = block.start_line === block.end_line;
  const first = Math.max(block.start_line - gap, 1);
  return { file: block.file, first, last: gap ? block.end_line : block.end_line - 1 };
}

export function blockLink(snapshot, { file, first, last }) {
  const lines = first === last ? `${first}` : `${first}-${last}`;
  return h("a.id", { href: place(snapshot, `source:${file}`, { lines }) }, `${file}:${lines}`);
}

export function evidenceLink(snapshot, id) {
  return isEvidenceId(id) ? h("a.id", { href: place(snapshot, id) }, id) : h("span.id", {}, id);
}

/** Links to a group's equally good ids, with a long tail folded away. */
export function groupLinks(snapshot, ids) {
  const links = (some) => some.map((id) => evidenceLink(snapshot, id));
  const rest = ids.slice(IDS_SHOWN);
  const unfold = (event) => event.target.replaceWith(...links(rest));
  const more = rest.length > 0 && h("button.link", { onclick: unfold }, `${rest.length} more`);
  return h("div.ids", {}, links(ids.slice(0, IDS_SHOWN)), more);
}

export function groupText(group) {
  const holds = group.contains.map((text) => `“${text}”`).join(", ");
  return group.note || (holds && `Holds ${holds}`) || "Any of these";
}
