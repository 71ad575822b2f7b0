// Showing a label.

import { h } from "./dom.js";
import { count } from "./format.js";
import { oneTabStop } from "./keyboard.js";
import { badge, facts } from "./parts.js";
import { isEvidenceId, place } from "./route.js";

export const FIELDS = ["component", "layer", "type"];
const IDS_SHOWN = 3;

export function answerText(answer) {
  if (answer.component === "none") return "healthy";
  const fields = FIELDS.map((field) => answer[field]).filter(Boolean);
  return fields.join(" · ") || filesText(answer);
}

const filesText = ({ blocks }) =>
  [...new Set(blocks.map((block) => block.file.split("/").at(-1)))].join(", ");

/** Whether a person's verification changes the answer. */
export const corrects = (person) =>
  Boolean(person?.causes.length || person?.verdicts?.some((verdict) => verdict.correction));

export const isRejected = (label) => Boolean(label?.verification?.rejected);

export function verdictWord(person) {
  return person.rejected ? "rejected" : corrects(person) ? "corrected" : "confirmed";
}

/** The causes before any verdict on a single one: a person's whole set, or the injected one. */
export const statedCauses = (label) =>
  (label.verification?.causes.length ? label.verification : label.injection).causes;

export const verdictOn = (label, cause) =>
  label.verification?.verdicts?.find((verdict) => verdict.fault === cause.fault);

export function corrected(label, cause) {
  const correction = verdictOn(label, cause)?.correction;
  const fields = FIELDS.map((field) => [field, correction?.[field] ?? cause[field]]);
  return { ...cause, ...Object.fromEntries(fields) };
}

/** What grading uses. */
export const causesOf = (label) =>
  statedCauses(label)
    .map((cause) => corrected(label, cause))
    .filter((cause) => !label.incident || cause.component !== "none");

export const isDisputed = (review) => !["sound", "hard"].includes(review.ruling.finding);

export function labelText(label) {
  const causes = causesOf(label);
  if (label.release) return causes.map((cause) => filesText(cause) || answerText(cause)).join("; ");
  if (!label.incident) return causes.map(answerText).join("; ");
  const components = causes.map((cause) => cause.component).sort();
  return causes.length ? `${count(causes.length, "cause")}: ${components.join(", ")}` : "No cause";
}

/** The last word on a label, if anyone has had one. */
export function standing(label) {
  if (isRejected(label)) return badge("rejected", "bad");
  if (label.verification)
    return badge(corrects(label.verification) ? "corrected" : "verified", "good");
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
  const { file, places = [] } = block;
  return {
    file,
    first,
    last: gap ? block.end_line : block.end_line - 1,
    places: places.map(([start, end]) => ({ file, first: start, last: end - 1 })),
  };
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
  const unfold = (event) => {
    const added = links(rest);
    event.target.replaceWith(...added);
    added[0].focus();
  };
  const more = rest.length > 0 && h("button.link", { onclick: unfold }, `${rest.length} more`);
  return oneTabStop(h("div.ids", {}, links(ids.slice(0, IDS_SHOWN)), more));
}

export function groupText(group) {
  const holds = group.contains.map((text) => `“${text}”`).join(", ");
  return group.note || (holds && `Holds ${holds}`) || "Any of these";
}
