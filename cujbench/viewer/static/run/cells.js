// Each cell of a run in brief, and each episode as the table shows it.

import { h } from "../lib/dom.js";
import { count, percent } from "../lib/format.js";
import { causesOf, isRejected } from "../lib/label.js";
import { badge } from "../lib/parts.js";
import { ENDINGS, byLines, episodeAddress, hasEnded, verdict } from "./words.js";

const UNFINISHED = { running: "accent", waiting: undefined, not_run: "warn" };

function score({ metric, value, total, scenarios, interval, beside }) {
  const share = percent(value);
  const over = metric === "exact" ? `, ${Number(total.toFixed(2))} of` : " on";
  return [
    h("div", {}, h("span.big", {}, share), ` ${metric}${over} ${scenarios}`),
    h("div.meter", {}, h("i", { style: { width: share } })),
    beside && h("div.muted", {}, [...bounds(interval), ...coarser(beside)].join(" · ")),
  ];
}

/** Rounded outwards, as in a report. */
function bounds(interval) {
  if (!interval) return [];
  return [`95% interval ${Math.floor(100 * interval[0])} to ${Math.ceil(100 * interval[1])}`];
}

const coarser = (scores) =>
  Object.entries(scores).map(([unit, value]) => `${percent(value)} by ${unit}`);

export function cellCard({ id, name, headline }, scenarios) {
  const own = (some) => some.flatMap((s) => s.episodes).filter((e) => e.cell === id);
  const episodes = own(scenarios.filter((s) => !isRejected(s.label)));
  const ended = (ending) => episodes.filter((e) => e.ending === ending).length;
  const ran = episodes.filter(hasEnded).length;
  const rejected = own(scenarios).length - episodes.length;
  const states = Object.entries(UNFINISHED)
    .filter(([state]) => ended(state))
    .map(([state, tone]) => [" ", badge(`${ended(state)} ${ENDINGS[state].toLowerCase()}`, tone)]);
  const notes = h(
    "span.muted",
    {},
    `${count(ran, "episode")} · ${ended("submitted")} answered`,
    states,
    rejected > 0 && [" ", badge(`${rejected} on rejected labels`, "warn")],
  );
  return h("div.card.cell", {}, h("strong", {}, name), headline && score(headline), notes);
}

/** Whether anything is still working on the run, where that is in doubt. */
export function liveness({ live, scenarios }) {
  if (live) return badge("Live", "accent");
  const left = scenarios.some(
    (s) => !isRejected(s.label) && s.episodes.some((e) => e.ending === "not_run"),
  );
  return left && badge("Stopped before its end", "warn");
}

function said({ ending, incident, answer, grade, found }, label) {
  if (found !== null) {
    const wrong = answer.length - found;
    const causes = `${found} of ${causesOf(label).length} found${wrong ? `, ${wrong} wrong` : ""}`;
    return [`${percent(grade.values.triage)} triage`, causes, ENDINGS[ending]].filter(Boolean);
  }
  if (incident) return [answer.join(", ") || "No claim", ENDINGS[ending]].filter(Boolean);
  if (ending in ENDINGS) return [ENDINGS[ending]];
  if (answer[0] === "none") return ["healthy"];
  const score = byLines(grade) && grade.code ? [percent(grade.code.localization)] : [];
  return [...score, ...(answer.length ? answer : ["No blocks"])];
}

export function outcome({ id, label }, episode) {
  const [tone, sign, words] = verdict(episode.grade);
  const text = said(episode, label).join(" · ");
  return h(
    episode.stored ? "a.outcome" : "div.outcome",
    {
      href: episode.stored && episodeAddress(id, [episode.cell, episode.attempt]),
      class: episode.ending === "running" ? "accent" : tone,
      title: [!episode.incident && words, text].filter(Boolean).join(": "),
    },
    sign && h("span.mark", { class: tone }, sign),
    h("span.clamp", {}, text),
    episode.calls !== null && h("span.muted.push", {}, count(episode.calls, "call")),
  );
}
