// The form in which a person confirms or corrects a label.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { FIELDS, causesOf } from "../lib/label.js";
import { choice, folded } from "../lib/parts.js";
import { href, place } from "../lib/route.js";

const NAME = "verifier";
const KINDS = [
  ["cause", "Cause"],
  ["alternative", "Also accepted"],
];

function row(s, kind, answer) {
  const names = (field) => [...s.taxonomy[`${field}s`].map((term) => term.name), "none"];
  const line = h(
    "div.line",
    {},
    choice("kind", KINDS, kind),
    FIELDS.map((field) => choice(field, names(field), answer[field])),
    h("button.link", { onclick: () => line.remove() }, "Remove"),
  );
  return line;
}

function rowsOf(s, cause) {
  const whole = (other) => Object.fromEntries(FIELDS.map((f) => [f, other[f] ?? cause[f]]));
  const others = cause.alternatives.map((other) => row(s, "alternative", whole(other)));
  return [row(s, "cause", cause), others];
}

/** An alternative belongs to the cause above it. */
function stated(rows) {
  const causes = [];
  for (const line of rows.children) {
    const value = (name) => line.querySelector(`[name=${name}]`).value;
    const answer = Object.fromEntries(FIELDS.map((field) => [field, value(field)]));
    if (value("kind") === "cause") causes.push({ ...answer, alternatives: [] });
    else if (causes.length) causes.at(-1).alternatives.push(answer);
    else throw new Error("The first row must be a cause.");
  }
  if (!causes.length) throw new Error("Give a cause. A healthy journey is none in all three.");
  return causes;
}

/** The corpus comes with its disputed labels first. */
async function goToNext() {
  const all = await get("corpus", { answers: true });
  const next = all.find(({ label }) => label && !label.verification);
  location.hash = next ? place(next.card.id, "answer") : href(["corpus"]);
}

export function verifyCard(s, label, show) {
  const field = (text, value) =>
    h("input", { type: "text", "aria-label": text, placeholder: text, value });
  const name = field("Your name", localStorage.getItem(NAME));
  const note = field("Note", label.verification?.note);
  note.style.setProperty("flex", "1");
  const trouble = h("p.problem", { role: "alert" });
  const save = (causes) => async () => {
    try {
      if (!name.value.trim()) throw new Error("Give your name: the label records who verified it.");
      const saved = await s.api.verify({ by: name.value, note: note.value, causes: causes() });
      localStorage.setItem(NAME, name.value.trim());
      show(saved);
    } catch (error) {
      fill(trouble, error.message);
    }
  };

  const causes = causesOf(label);
  const rows = h(
    "div.column",
    {},
    causes.map((cause) => rowsOf(s, cause)),
  );
  const add = () => rows.append(row(s, "alternative", label.review?.ruling.proposed ?? causes[0]));
  const correction = h(
    "div.column",
    {},
    rows,
    h(
      "div.line",
      {},
      h("button", { onclick: add }, "Add an answer"),
      h("button", { onclick: save(() => stated(rows)) }, "Save the correction"),
    ),
  );
  return h(
    "div.card.verify",
    {},
    h("h2", {}, "Verification"),
    label.verification &&
      h(
        "p",
        {},
        `Verified by ${label.verification.by}. Saving again replaces that. `,
        h("button.link", { onclick: goToNext }, "Next unverified label"),
      ),
    h(
      "div.line",
      {},
      name,
      note,
      h("button.primary", { onclick: save(() => []) }, "Confirm the injected label"),
    ),
    s.taxonomy.components.length > 0 && folded("Correct it", correction),
    trouble,
  );
}
