"""One episode against its label."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cujbench.episode import EpisodeRecord
from cujbench.grading.code_scores import LOCALIZATIONS, CodeScores, score_code
from cujbench.grading.evidence import seen_groups, shown_ids
from cujbench.grading.labels import HEALTHY, Answer, Cause, Label, ProfileKey
from cujbench.grading.metrics import METRICS
from cujbench.grading.triage import Triage, claims_in, triage
from cujbench.snapshot.taxonomy import NONE, AnswerField
from cujbench.tools import SUBMIT, Diagnosis
from cujbench.tools.claims import CLAIM_TOOLS

FIELDS: tuple[AnswerField, ...] = ("component", "layer", "type")
_WEIGHTS = (0.5, 0.2, 0.3)

Miss = Literal["no_submission", "false_alarm", "unknowable", "unseen", "misattributed", "unknown"]
Values = dict[str, float]


@dataclass(frozen=True)
class Score:
    """`values` has every metric, None where it is undefined. `miss` says why `exact` is 0.

    `headline` names the metric that matters most on this scenario.
    """

    values: dict[str, float | None]
    cause: Cause
    miss: Miss | None
    code: CodeScores | None
    triage: Triage | None = None
    headline: str = "exact"


def score(record: EpisodeRecord, label: Label, calls_known: bool = True) -> Score:
    """Grade an episode. Without `calls_known`, all that depends on its calls is undefined."""
    diagnosis, key = record.diagnosis, profile_key(label, record.profile)
    cause, values = best_fit(diagnosis, label)
    if diagnosis is not None:
        values |= {f"{name}_submitted": value for name, value in values.items()}
    values["sr"] = float(diagnosis is not None)
    if label.healthy:
        values["false_alarm"] = float(diagnosis is not None and _raises_alarm(diagnosis))
    if calls_known:
        values |= _evidence_scores(record, key) | _tool_scores(record, key, label.incident)
    claimed = None
    if label.incident and calls_known and record.budget is not None:
        claimed = triage(claims_in(record.calls), label.causes, record.budget)
        values |= claimed.values
    # A real bug has one component, which makes `exact` nearly free.
    by_lines = label.release is not None or "exact" not in values
    code = score_code(diagnosis, label) if by_lines or record.profile == "code" else None
    if code is not None:
        values |= {name: getattr(code, name) for name in LOCALIZATIONS}
    miss = _miss(diagnosis, key, values) if values.get("exact") == 0 else None
    headline = "triage" if claimed else "localization" if by_lines else "exact"
    return Score({name: values.get(name) for name in METRICS}, cause, miss, code, claimed, headline)


def best_fit(diagnosis: Diagnosis | Answer | None, label: Label) -> tuple[Cause, Values]:
    """The cause that the diagnosis fits best, itself or through an alternative, and how well."""
    fits = [
        (cause, _field_scores(diagnosis, answer))
        for cause in label.journey_causes
        for answer in accepted(cause)
    ]
    return max(fits, key=lambda fit: _rank(fit[1]))


def accepted(cause: Cause) -> list[Answer]:
    """The cause's answer and its alternatives, which keep whatever field they leave out."""
    return [
        Answer(**{field: getattr(answer, field) or getattr(cause, field) for field in FIELDS})
        for answer in (cause, *cause.alternatives)
    ]


def profile_key(label: Label, profile: str) -> ProfileKey | None:
    """What the label says of the profile. `code` has all the tools of `full`, so it inherits."""
    return label.profiles.get(profile) or (
        label.profiles.get("full") if profile == "code" else None
    )


def best_constant(labels: Sequence[Label]) -> Answer:
    """The one answer that is exactly right for most labels, chosen with the labels in hand."""
    answers = {a for label in labels for cause in label.journey_causes for a in accepted(cause)}
    by_causes: dict[tuple[Cause, ...], list[Label]] = {}
    for label in labels:
        by_causes.setdefault(label.journey_causes, []).append(label)

    def hits(answer: Answer) -> float:
        return sum(
            len(same) * best_fit(answer, same[0])[1].get("exact", 0) for same in by_causes.values()
        )

    return max(sorted(answers, key=repr), key=hits, default=HEALTHY)


def _rank(values: Values) -> list[float]:
    """Unequal scores never tie, so the order in which a label lists its causes does not count."""
    merits = [values.get(metric, 0) for metric in ("exact", "a1", "pcw", "cm")]
    return merits + [values.get(metric, -1) for metric in ("tm", "lm", "cm")]


def _field_scores(given: Diagnosis | Answer | None, answer: Answer) -> Values:
    """A field that the label does not know is not graded."""
    right = {
        metric: float((getattr(given, field, None) or "").casefold() == truth.casefold())
        for metric, field in zip(("cm", "lm", "tm"), FIELDS, strict=True)
        if (truth := getattr(answer, field))
    }
    values = dict(right)
    if right:
        values["exact"] = min(right.values())
    if "cm" in right and "tm" in right:
        values["a1"] = right["cm"] * right["tm"]
    if len(right) == len(FIELDS):
        values["pce"] = sum(right.values()) / len(FIELDS)
        values["pcw"] = sum(w * v for w, v in zip(_WEIGHTS, right.values(), strict=True))
    return values


def _raises_alarm(diagnosis: Diagnosis) -> bool:
    return any((getattr(diagnosis, field) or NONE).casefold() != NONE for field in FIELDS)


def _evidence_scores(record: EpisodeRecord, key: ProfileKey | None) -> Values:
    if key is None or not key.evidence:
        return {}
    cited = {name.strip() for name in record.diagnosis.evidence} if record.diagnosis else set()
    earned = cited & shown_ids(record.calls)
    decisive = {name for group in key.evidence for name in group.ids}
    groups = len(key.evidence)
    return {
        "evidence_seen": sum(seen_groups(record.calls, key.evidence)) / groups,
        "er": sum(not earned.isdisjoint(group.ids) for group in key.evidence) / groups,
        "evidence_precision": len(earned & decisive) / len(cited) if cited else 0.0,
    }


def _tool_scores(record: EpisodeRecord, key: ProfileKey | None, incident: bool) -> Values:
    calls = [call for call in record.calls if not (incident and call.tool in CLAIM_TOOLS)]
    values: Values = {"calls": len(calls)}
    if key is not None and key.mandatory_tools:
        answered = {call.tool for call in calls if call.status == 200}
        values["tc"] = len(answered & set(key.mandatory_tools)) / len(set(key.mandatory_tools))
    if key is not None and (key.mandatory_tools or key.acceptable_tools):
        expected = {SUBMIT, *key.mandatory_tools, *key.acceptable_tools}
        values["ec"] = sum(call.tool not in expected for call in calls)
    return values


def _miss(diagnosis: Diagnosis | None, key: ProfileKey | None, got: Values) -> Miss:
    if diagnosis is None:
        return "no_submission"
    if got.get("false_alarm"):
        return "false_alarm"
    if key is not None and not key.knowable:
        return "unknowable"
    if "evidence_seen" not in got:
        return "unknown"
    return "misattributed" if got["evidence_seen"] == 1 else "unseen"
