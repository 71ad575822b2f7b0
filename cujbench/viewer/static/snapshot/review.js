// A label's review: the two chains, the ruling and the decision.

import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { answerText, groupLinks, isDisputed } from "../lib/label.js";
import { badge, section } from "../lib/parts.js";

const prose = (text) => text && h("p.prose", {}, text);

function chain(s, given, n) {
  return section(
    `Reviewer ${n + 1}: ${given.by}, ${count(given.calls, "call")}`,
    h("p", {}, h("strong", {}, given.component ? answerText(given) : "No answer")),
    prose(given.reasoning),
    given.evidence.length > 0 && groupLinks(s.id, given.evidence),
  );
}

export function reviewCard(s, review) {
  const { chains, ruling, decision, rounds } = review;
  const finding = badge(ruling.finding, isDisputed(review) ? "bad" : "good");
  return h(
    "div.card.review",
    {},
    h("h2", {}, "Review ", badge("model-labelled"), " ", finding),
    chains.map((given, n) => chain(s, given, n)),
    section(
      `Adjudicator: ${ruling.by}`,
      ruling.proposed && h("p", {}, "Proposes ", h("strong", {}, answerText(ruling.proposed))),
      prose(ruling.reasoning),
    ),
    section(
      `Coordinator: ${decision.by}, ${count(rounds, "round")}`,
      h("p", {}, h("strong", {}, decision.action)),
      prose(decision.reasoning),
    ),
  );
}
