// A diagnosis beside the label, and what became of each decisive fact.

import { h } from "../lib/dom.js";
import { count, duration } from "../lib/format.js";
import { FIELDS, evidenceLink, groupLinks, groupText, isRejected } from "../lib/label.js";
import { badge, code, section, table } from "../lib/parts.js";
import { revealed } from "../lib/reveal.js";
import { ENDINGS, MISSES, byLines, isClaim, verdict } from "./words.js";

const METRIC_OF = { component: "cm", layer: "lm", type: "tm" };

function fieldTable(diagnosis, grade) {
  const rows = FIELDS.filter((field) => diagnosis?.[field] || grade?.cause[field]).map((field) => {
    const right = grade?.values[METRIC_OF[field]] ?? null;
    const mark =
      right !== null && h("span.mark", { class: right ? "good" : "bad" }, right ? "✓" : "✕");
    const alternative =
      right === 1 &&
      diagnosis[field] !== grade.cause[field] &&
      h("span.muted", {}, " (the agent's is accepted too)");
    return h(
      "tr",
      {},
      h("td.muted", {}, field),
      h("td", {}, mark, h("strong", {}, diagnosis?.[field] ?? "–")),
      grade && h("td", {}, grade.cause[field] ?? "not graded", alternative),
    );
  });
  return rows.length > 0 && table(["", "Agent", ...(grade ? ["Label"] : [])], rows);
}

function spent({ seconds, calls_known, record }) {
  const { usage } = record;
  const calls = record.calls.filter((call) => !isClaim(record, call));
  const tokens =
    usage.input_tokens > 0 && count(usage.input_tokens + (usage.output_tokens ?? 0), "token");
  const cost = usage.cost_usd > 0 && `$${usage.cost_usd.toFixed(4)}`;
  const parts = [
    calls_known && count(calls.length, "call"),
    seconds !== null && duration(seconds * 1000),
    tokens,
    cost,
  ];
  return parts.filter(Boolean).join(" · ");
}

export function diagnosisCard({ episode, ending, claims, grade, label }) {
  const { diagnosis, detail, snapshot } = episode.record;
  // On an incident, this card is about the journey's cause alone.
  const journey = grade && { ...grade, values: { exact: grade.values.exact } };
  const [tone, , words] = verdict(journey);
  const cited = diagnosis?.evidence.map((id) => evidenceLink(snapshot, id.trim())) ?? [];
  return h(
    "div.card.diagnosis",
    {},
    h(
      "div.line",
      {},
      h("h2", {}, claims ? "The journey's cause" : "Diagnosis"),
      words && badge(words, tone),
      ENDINGS[ending] && badge(ENDINGS[ending], "warn"),
      h("span.muted.push", {}, spent(episode)),
    ),
    !byLines(grade) && MISSES[grade?.miss] && h("p", {}, MISSES[grade.miss]),
    revealed() && !label && h("p.muted", {}, "This snapshot has no label, so there is no grade."),
    isRejected(label) && h("p.muted", {}, "A person has rejected the label, so there is no grade."),
    fieldTable(diagnosis, grade),
    ending === episode.record.ending && code(detail),
    section("Reasoning", diagnosis?.reasoning && h("p.prose", {}, diagnosis.reasoning)),
    section("Cited", cited.length > 0 && h("div.ids", {}, cited)),
  );
}

function fate(fact, callsKnown, calls) {
  if (!callsKnown) return fact.cited ? badge("cited", "good") : badge("not cited");
  if (fact.seen_in === null)
    return [
      badge("missed", "bad"),
      fact.cited && badge(fact.earned ? "cited, but not read" : "cited, but never shown", "warn"),
    ];
  const call = h(
    "button.link",
    { onclick: () => calls.open(fact.seen_in) },
    `call ${calls.numbers[fact.seen_in]}`,
  );
  return [
    call,
    badge("seen", "good"),
    fact.earned ? badge("cited", "good") : badge("not cited", "warn"),
  ];
}

export function evidenceCard({ episode, decisive, knowable }, calls) {
  if (knowable === null || (knowable && !decisive.length)) return null;
  const findings = decisive.map((fact, n) =>
    h(
      "div.finding",
      {},
      h(
        "div.line",
        {},
        h("span.order", {}, n + 1),
        h("span.words", {}, groupText(fact.group)),
        h("span.push"),
        fate(fact, episode.calls_known, calls),
      ),
      groupLinks(episode.record.snapshot, fact.group.ids),
    ),
  );
  const unfair = !knowable && h("p.muted", {}, "This profile's tools cannot single out the cause.");
  return h("div.card.decisive", {}, h("h2", {}, "Decisive evidence"), unfair, findings);
}
