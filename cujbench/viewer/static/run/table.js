// A run: a row for each scenario, and a column for each agent, model and profile.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, percent } from "../lib/format.js";
import { labelText } from "../lib/label.js";
import { choice, empty, searchBox, table } from "../lib/parts.js";
import { revealButton, revealed } from "../lib/reveal.js";
import { href } from "../lib/route.js";
import { ENDINGS, episodeAddress, headline, verdict } from "./words.js";

const SCOPES = {
  "All scenarios": () => true,
  "Agents disagree": ({ episodes }) => new Set(episodes.map((e) => e.answer.join())).size > 1,
  "Someone is wrong": ({ episodes }) => episodes.some((e) => headline(e.grade) < 1),
};

function summary(name, episodes) {
  const ran = episodes.filter((e) => e.ending !== "not_run");
  const scores = ran.map((e) => e.grade?.values.exact).filter((score) => typeof score === "number");
  const exact = scores.filter(Boolean).length;
  const notes = [
    count(ran.length, "episode"),
    `${ran.filter((e) => e.ending === "submitted").length} answered`,
    ran.length < episodes.length && `${episodes.length - ran.length} not run`,
  ];
  const share = percent(exact / scores.length);
  const graded = scores.length > 0 && [
    h("div", {}, h("span.big", {}, share), ` exact, ${exact} of ${scores.length}`),
    h("div.meter", {}, h("i", { style: { width: share } })),
  ];
  return h("div.card.cell", {}, h("strong", {}, name), graded, h("span.muted", {}, notes.filter(Boolean).join(" · ")));
}

function outcome(snapshot, episode) {
  const [tone, sign, words] = verdict(episode.grade);
  return h(
    "a.outcome",
    { href: episodeAddress(snapshot, [episode.cell, episode.attempt]), class: tone, title: words },
    sign && h("span.mark", { class: tone }, sign),
    h("span.text", {}, ENDINGS[episode.ending] ?? (episode.answer.join(" · ") || "No blocks")),
    episode.calls !== null && h("span.muted.push", {}, count(episode.calls, "call")),
  );
}

function row({ id, card, label, episodes }, cells) {
  const name = label ? (label.scenario ?? label.template) : (card?.journey ?? card?.alert);
  const pair = [episodes[0], episodes.find((e) => e.cell !== episodes[0].cell) ?? episodes[1]];
  const compare = pair[1] && h("a", { href: episodeAddress(id, ...pair.map((e) => [e.cell, e.attempt])) }, "Compare");
  return h(
    "tr",
    {},
    h("td", {}, h("a.scenario", { href: href(["snapshots", id]), title: card?.alert }, h("span.clamp", {}, name), h("span.id", {}, id))),
    revealed() && h("td", {}, label ? [h("div", {}, labelText(label)), h("div.muted", {}, label.family)] : h("span.muted", {}, "No label")),
    cells.map((cell) => h("td", {}, episodes.filter((e) => e.cell === cell).map((e) => outcome(id, e)))),
    h("td", {}, compare),
  );
}

export async function runPage() {
  const { cells, scenarios } = await get("run", { answers: revealed() });
  const ids = Object.keys(cells);
  const rows = new Map(scenarios.map((scenario) => [scenario, row(scenario, ids)]));
  const list = table(["Scenario", ...(revealed() ? ["Answer"] : []), ...Object.values(cells), ""], [...rows.values()]);
  const narrow = () => {
    const text = search.value.toLowerCase();
    const kept = scenarios.filter(SCOPES[scope.value]).map((scenario) => rows.get(scenario));
    fill(list.tBodies[0], kept.filter((tr) => tr.textContent.toLowerCase().includes(text)));
  };
  const search = searchBox("text", "Filter scenarios", "", narrow);
  const scope = choice("scope", Object.keys(SCOPES).slice(0, revealed() ? 3 : 2), undefined, narrow);
  const episodes = Map.groupBy(scenarios.flatMap((scenario) => scenario.episodes), (e) => e.cell);
  const hint = revealed() ? "For intervals and paired tests, use cujbench report." : "Grades give the answers away, so both stay hidden until you ask.";
  const title = h("div", {}, h("h1", {}, count(scenarios.length, "scenario")), h("p.muted", {}, hint));
  const node = h(
    "div.page",
    {},
    h("header.page-head", {}, title, scope, search),
    h("div.cells", {}, ids.map((id) => summary(cells[id], episodes.get(id) ?? []))),
    scenarios.length ? h("div.card.results", {}, list) : empty("This run has no episode yet."),
  );
  return { node, action: revealButton() };
}
