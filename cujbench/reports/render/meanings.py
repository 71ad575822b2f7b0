"""What a page's words and figures mean, for a reader who has only the page."""

from collections.abc import Iterable

from cujbench.grading.metrics import CHECKPOINTS, METRICS
from cujbench.grading.statistics import MIN_TEMPLATES

PROFILES = {
    "alert": "only the alert",
    "browser": "only what the browser recorded",
    "full": "the browser's evidence and the backend's traces, logs, metrics and changes",
    "code": "all of the evidence and the source",
}
TERMS = {
    "cell": "One agent, with one model, under one profile. It is named agent/model/profile.",
    "episode": "One try by one cell at one scenario. Without an answer it counts as wrong. A "
    "scenario's tries are averaged first, and then the scenarios.",
    "[12, 34]": "A 95% interval. Scenarios that fail in the same way share a template, and count "
    "as one observation; incidents count for less where they share faults. With fewer than "
    f"{MIN_TEMPLATES} observations there is no interval, and a rate is shown as a count: 2/3.",
    "dev, test": "The splits of a suite. Agents are developed on dev, so scores there may flatter.",
}
REPORT_TERMS = {
    "no skill": "What is scored without looking at the evidence: by calling every journey healthy, "
    "by always giving the one answer that is most often right, or by claiming nothing.",
    "family, difficulty": "The kind of fault in a scenario, and how hard it was built to be.",
    "not knowable": "The label says that this profile's tools cannot single out the cause.",
    "misattributed": "A tool returned all that decides the case, and the answer is still wrong.",
}
COMPARISON_TERMS = {
    "n, difference": "The number of scenarios that both cells ran, and by how many percentage "
    "points the second is ahead on them.",
    "p": "The chance of so large a difference if the two were equally good. Below 0.05, the "
    "difference is called detectable.",
}
_KINDS = {
    "value": "a wrong value, with no error",
    "sum": "a figure that is worked out wrongly",
    "refusal": "users who are wrongly refused",
    "shared": "one component spoils what others use",
    "infrastructure": "a fault of a datastore or the edge",
    "both_sides": "it takes the browser's evidence and the backend's together",
    "pixels": "it shows only in a screenshot",
    "page_text": "it shows in the page's text",
}
_SUBMITTED = [name for name in METRICS if name.endswith("_submitted")]
# The metrics that an entry explains, its heading and its text.
_METRICS = (
    (
        ["triage"],
        "triage",
        "The F1 of the agent's standing claims after each tool call, averaged over the whole "
        "budget. It rewards finding every cause early, and each wrong claim lowers it.",
    ),
    (
        ["triage", *(f"f1_at_{n}" for n in CHECKPOINTS)],
        "F1",
        "Twice the right claims, over the claims plus the true causes. A claim is right if it "
        "names a cause's component and cites evidence of a user whom that cause harmed.",
    ),
    (["cause_recall"], "causes found", "The share of an incident's causes with a right claim."),
    (["cause_precision"], "claims that are right", "Their share of those standing at the end."),
    (
        ["all_causes", *(f"all_causes_at_{n}" for n in CHECKPOINTS)],
        "whole set",
        "The share of episodes with every cause found and no wrong claim.",
    ),
    (
        ["cause_layer", "cause_type"],
        "layer right, type right",
        "The share of the right claims that also name the cause's layer, or its type.",
    ),
    (
        ["exact"],
        "exact",
        "The diagnosis of the recorded journey names the right component (who is at fault), layer "
        "(where the fault acts) and type (what it does wrong). A@1, CM, LM, TM, PCE and PCW are "
        "about that diagnosis too.",
    ),
    (["a1"], "A@1", "The component and the type are right."),
    (["cm", "lm", "tm"], "CM, LM, TM", "The component, the layer or the type is right by itself."),
    (
        ["pce", "pcw"],
        "PCE, PCW",
        "Partial credit: the mean of CM, LM and TM, and the same with weights of 0.5, 0.2 and 0.3.",
    ),
    (
        ["localization"],
        "localization",
        "How well the lines that it names fit the faulty ones. block_coverage is the share of "
        "faulty blocks that it comes near, and line_precision the share of its lines at fault.",
    ),
    (
        ["file_localization", "function_localization"],
        "by file, by function",
        "The share of the faulty files, or functions, that it names, times the share of those it "
        "names that are faulty.",
    ),
    (["false_alarm"], "false alarms", "It blamed something in a healthy journey. Lower is better."),
    (["sr"], "SR", "The agent submitted an answer."),
    (_SUBMITTED, "of submitted", "The same figure, over the episodes with an answer."),
    (
        ["evidence_seen", "er"],
        "evidence seen, ER",
        "The share of the facts that decide the case which a tool returned to the agent, and the "
        "share which the agent was shown and cited.",
    ),
    (["evidence_precision"], "evidence precision", "The share of its citations that decide."),
    (["tc"], "TC", "The share of the tools that the case needs which the agent called."),
    (["calls"], "calls", "Tool calls, with wrong ones and the submission."),
    (["ec"], "EC", "Calls to tools that the case has no use for. Lower is better."),
)


def metric_meanings(metrics: Iterable[str]) -> dict[str, str]:
    shown = set(metrics)
    return {term: text for names, term, text in _METRICS if shown.intersection(names)}


def kind_meanings(kinds: Iterable[str]) -> dict[str, str]:
    known = [f"{kind}: {_KINDS[kind]}." for kind in sorted(set(kinds) & _KINDS.keys())]
    return {"kinds of cause": " ".join(known)} if known else {}
