// A run: a row for each scenario, and a column for each agent, model and profile.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, percent } from "../lib/format.js";
import { labelText } from "../lib/label.js";
import { badge, choice, empty, searchBox, table } from "../lib/parts.js";
import { revealButton, revealed } from "../lib/reveal.js";
import { href } from "../lib/route.js";
import { ENDINGS, episodeAddress, headline, verdict } from "./words.js";

const SCOPES = {
  "All scenarios": () => true,
  "Agents disagree": ({ episodes }) => new Set(episodes.map((e) => e.answer.join())).size > 1,
  "Someone is wrong": ({ episodes }) => episodes.some((e) => headline(e.grade) < 1),
};

/** The mean of `exact`, or where the labels have only blocks, of `localization`. */
function meanScore(episodes) {
  const grades = episodes.map((e) => e.grade).filter((grade) => headline(grade) !== undefined);
  const exact = grades.filter((grade) => grade.values.exact !== null);
  const scores = (exact.length ? exact : grades).map(headline);
  if (!scores.length) return null;
  const sum = scores.reduce((a, b) => a + b);
  const share = percent(sum / scores.length);
  const words = exact.length ? ` exact, ${sum} of ${scores.length}` : " localization";
  return [
    h("div", {}, h("span.big", {}, share), words),
    h("div.meter", {}, h("i", { style: { width: share } })),
  ];
}

function summary({ name, planned }, episodes) {
  const ran = episodes.filter((e) => e.ending !== "not_run");
  const waiting = Math.max(planned, episodes.length) - ran.length;
  const answered = ran.filter((e) => e.ending === "submitted").length;
  const notes = h(
    "span.muted",
    {},
    `${count(ran.length, "episode")} · ${answered} answered `,
    waiting > 0 && badge(`${waiting} not run`, "warn"),
  );
  return h("div.card.cell", {}, h("strong", {}, name), meanScore(ran), notes);
}

function outcome(snapshot, episode) {
  const [tone, sign, words] = verdict(episode.grade);
  const answer = episode.answer[0] === "none" ? "healthy" : episode.answer.join(" · ");
  return h(
    "a.outcome",
    {
      href: episodeAddress(snapshot, [episode.cell, episode.attempt]),
      class: tone,
      title: [words, answer].filter(Boolean).join(": "),
    },
    sign && h("span.mark", { class: tone }, sign),
    h("span.text", {}, ENDINGS[episode.ending] ?? (answer || "No blocks")),
    episode.calls !== null && h("span.muted.push", {}, count(episode.calls, "call")),
  );
}

function row({ id, card, label, episodes }, cells) {
  const name = label
    ? (label.scenario ?? label.template)
    : (card?.journey ?? card?.file ?? card?.alert);
  const pair = [episodes[0], episodes.find((e) => e.cell !== episodes[0].cell) ?? episodes[1]];
  const compare =
    pair[1] &&
    h("a", { href: episodeAddress(id, ...pair.map((e) => [e.cell, e.attempt])) }, "Compare");
  return h(
    "tr",
    {},
    h(
      "td",
      {},
      h(
        "a.scenario",
        { href: href(["snapshots", id]), title: card?.alert },
        h("span.clamp", {}, name),
        h("span.id", {}, id),
      ),
    ),
    revealed() &&
      h(
        "td",
        {},
        label
          ? [h("div", {}, labelText(label)), h("div.muted", {}, label.family)]
          : h("span.muted", {}, "No label"),
      ),
    cells.map((cell) =>
      h(
        "td",
        {},
        episodes.filter((e) => e.cell === cell).map((e) => outcome(id, e)),
      ),
    ),
    h("td", {}, compare),
  );
}

export async function runPage() {
  const { cells, scenarios } = await get("run", { answers: revealed() });
  const ids = cells.map((cell) => cell.id);
  const rows = new Map(scenarios.map((scenario) => [scenario, row(scenario, ids)]));
  const list = table(
    ["Scenario", ...(revealed() ? ["Answer"] : []), ...cells.map((cell) => cell.name), ""],
    [...rows.values()],
  );
  const narrow = () => {
    const text = search.value.toLowerCase();
    const kept = scenarios.filter(SCOPES[scope.value]).map((scenario) => rows.get(scenario));
    fill(
      list.tBodies[0],
      kept.filter((tr) => tr.textContent.toLowerCase().includes(text)),
    );
  };
  const search = searchBox("text", "Filter scenarios", "", narrow);
  const scope = choice(
    "scope",
    Object.keys(SCOPES).slice(0, revealed() ? 3 : 2),
    undefined,
    narrow,
  );
  const episodes = Map.groupBy(
    scenarios.flatMap((scenario) => scenario.episodes),
    (e) => e.cell,
  );
  const hint = revealed()
    ? "For intervals and paired tests, use cujbench report."
    : "Grades give the answers away, so both stay hidden until you ask.";
  const title = h(
    "div",
    {},
    h("h1", {}, count(scenarios.length, "scenario")),
    h("p.muted", {}, hint),
  );
  const node = h(
    "div.page",
    {},
    h("header.page-head", {}, title, scope, search),
    h(
      "div.cells",
      {},
      cells.map((cell) => summary(cell, episodes.get(cell.id) ?? [])),
    ),
    scenarios.length ? h("div.card.results", {}, list) : empty("This run has no episode yet."),
  );
  return { node, action: revealButton() };
}
