// An episode's outcome in words, and its address.

import { percent } from "../lib/format.js";
import { href } from "../lib/route.js";

export const ENDINGS = {
  no_submission: "Gave no answer",
  budget: "Spent its budget",
  output_limit: "Reply cut off",
  refused: "Refused",
  timeout: "Timed out",
  crashed: "Crashed",
  not_run: "Not run",
  running: "Running",
  waiting: "Waiting",
};

export const hasEnded = ({ ending }) => !["running", "waiting", "not_run"].includes(ending);

export const MISSES = {
  no_submission: "It submitted nothing.",
  false_alarm: "It blamed something in a healthy journey.",
  unknowable: "The cause cannot be known with this profile's tools.",
  unseen: "It did not see all of the decisive evidence.",
  misattributed: "It saw the decisive evidence, and drew another conclusion.",
};

/** From 0 to 1, and 1 only for a right answer: on an incident, for every cause and nothing else. */
export function headline(grade) {
  const { all_causes: whole = null, cause_recall: recall } = grade?.values ?? {};
  if (whole !== null) return whole || Math.min(recall ?? 0, grade.values.cause_precision ?? 0);
  return byLines(grade) ? grade.code?.localization : grade?.values.exact;
}

export const byLines = (grade) => grade?.headline === "localization";

/** The tone, the sign and the words for a grade. */
export function verdict(grade) {
  const score = headline(grade);
  if (score === undefined) return ["none", "", ""];
  const [tone, sign] = score === 1 ? ["good", "✓"] : score ? ["warn", "~"] : ["bad", "✕"];
  if (typeof grade.values.triage === "number")
    return [tone, sign, `Triage ${percent(grade.values.triage)}`];
  if (byLines(grade)) return [tone, sign, `Localization ${percent(score)}`];
  return [tone, sign, score ? "Exact" : "Wrong"];
}

/** Claims are free, so on an incident they are not counted among the calls. */
export const isClaim = (record, call) =>
  "budget" in record && ["report_cause", "withdraw_cause"].includes(call.tool);

/** One episode, or two side by side. Each is [cell, attempt]. */
export function episodeAddress(snapshot, ...episodes) {
  return href(["episodes", snapshot, ...episodes.flat()]);
}
