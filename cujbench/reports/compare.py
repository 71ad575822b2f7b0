"""Paired differences between cells, on the scenarios that both have finished."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import Literal

from cujbench.errors import CujbenchError
from cujbench.grading import statistics
from cujbench.grading.clusters import clusters_of, scenario_means
from cujbench.grading.labels import Label, all_real
from cujbench.grading.metrics import METRICS
from cujbench.grading.scores import profile_key
from cujbench.model import Model
from cujbench.reports.graded import GradedCell, Unit, headline, unit_of

Verdict = Literal["better", "worse", "no detectable difference", "too few templates"]
Pair = tuple[GradedCell, GradedCell]

ALL = "all scenarios"
KNOWABLE = {True: "cause knowable in the browser", False: "cause not knowable there"}
_AXES = ("agent", "model", "profile")


class Flip(Model):
    """A scenario on which the two differ, with the mean of each over its attempts."""

    snapshot: str
    scenario: str | None
    baseline: float
    candidate: float


class Comparison(Model):
    """The candidate minus the baseline. The verdict is on the candidate, from `p_adjusted`.

    `corrected_for` counts the comparisons that were adjusted together. `detectable` is given
    where nothing was detected; there None means that no difference could have been.
    """

    baseline: str
    candidate: str
    metric: str
    subset: str
    scenarios: int
    unpaired: int
    templates: int
    unit: Unit = "template"  # What `templates` counts.
    baseline_value: float
    candidate_value: float
    difference: float
    interval: tuple[float, float] | None
    p_value: float | None
    p_adjusted: float | None = None
    corrected_for: int = 0
    verdict: Verdict = "too few templates"
    detectable: float | None = None
    flipped: tuple[Flip, ...]

    @property
    def detected(self) -> bool:
        return self.verdict in ("better", "worse")


_Draft = tuple[Comparison, list[statistics.Cluster]]


def compare(pairs: Sequence[Pair], metrics: Sequence[str] = ()) -> list[Comparison]:
    """Every pair on every metric (by default the headline), corrected together.

    Browser against full is also split by where the cause can be known. Those parts explain the
    whole and are corrected among themselves, so that they do not weaken its test.
    """
    drafts: list[_Draft] = []
    for baseline, candidate in pairs:
        _check_same_labels(baseline, candidate)
        split = {baseline.cell.profile, candidate.cell.profile} == {"browser", "full"}
        # What an incident's label says can be known is the journey's cause, not all its causes.
        theirs = candidate.snapshots
        main = headline(e for e in baseline.episodes if e.label.snapshot in theirs)
        split &= main != "triage"
        for metric in metrics or [main]:
            if metric == "triage" and not _same_budget(baseline, candidate):
                raise CujbenchError(
                    f"{baseline.cell.name} and {candidate.cell.name} had different budgets, which "
                    "triage is a mean over: compare them with --metric f1_at_20 or cause_recall"
                )
            drafts += _draft(baseline, candidate, metric, ALL, lambda _: True)
            for knowable, title in KNOWABLE.items() if split else ():
                drafts += _draft(baseline, candidate, metric, title, _where_knowable(knowable))
    wholes = iter(_judge([draft for draft in drafts if draft[0].subset == ALL]))
    parts = iter(_judge([draft for draft in drafts if draft[0].subset != ALL]))
    return [next(wholes if comparison.subset == ALL else parts) for comparison, _ in drafts]


def between_profiles(cells: Sequence[GradedCell]) -> list[Comparison]:
    """Each agent's `browser` against its `full`, or on real bugs its `alert` against its `code`."""
    real = all_real(episode.label for graded in cells for episode in graded.episodes)
    profiles = ("alert", "code") if real else ("browser", "full")
    return compare(
        [
            (less, more)
            for less, more in combinations(cells, 2)
            if (less.cell.profile, more.cell.profile) == profiles
            and (less.cell.agent, less.cell.model) == (more.cell.agent, more.cell.model)
            and _same_budget(less, more)
        ]
    )


def select(cells: Sequence[GradedCell], selector: str | None) -> list[GradedCell]:
    """The cells that have this name, or each of its comma-separated agent, model and profile."""
    terms = {term.strip().lower() for term in selector.split(",")} if selector else set()
    chosen = [
        graded
        for graded in cells
        if terms
        <= {graded.cell.name.lower(), *(str(getattr(graded.cell, a)).lower() for a in _AXES)}
    ]
    if not chosen:
        known = ", ".join(graded.cell.name for graded in cells) or "none"
        raise CujbenchError(f"no cell matches {selector or 'anything'}; the run has: {known}")
    return chosen


def match(baselines: Sequence[GradedCell], candidates: Sequence[GradedCell]) -> list[Pair]:
    """Pair like with like: of agent, model and profile, whatever both sides share must agree."""

    def values(cells: Iterable[GradedCell], axis: str) -> set[str | None]:
        return {getattr(graded.cell, axis) for graded in cells}

    shared = [axis for axis in _AXES if values(baselines, axis) & values(candidates, axis)]
    return [
        (baseline, candidate)
        for baseline in baselines
        for candidate in candidates
        if baseline is not candidate
        and all(getattr(baseline.cell, axis) == getattr(candidate.cell, axis) for axis in shared)
    ]


def loss(comparison: Comparison) -> float:
    """By how much the candidate is worse, whichever way the metric points."""
    sign = -1 if METRICS[comparison.metric].higher_is_better else 1
    return sign * comparison.difference


def _same_budget(one: GradedCell, other: GradedCell) -> bool:
    return len(one.budgets | other.budgets) <= 1


def _where_knowable(wanted: bool) -> Callable[[Label], bool]:
    return lambda label: (
        (key := profile_key(label, "browser")) is not None and key.knowable == wanted
    )


def _draft(
    baseline: GradedCell,
    candidate: GradedCell,
    metric: str,
    subset: str,
    within: Callable[[Label], bool],
) -> list[_Draft]:
    labels = {e.label.snapshot: e.label for e in baseline.episodes}
    before, after = (_scenario_means(graded, metric, within) for graded in (baseline, candidate))
    paired = sorted(before.keys() & after.keys())
    if not paired:
        return []
    clusters = clusters_of((labels[s], after[s] - before[s]) for s in paired)
    comparison = Comparison(
        baseline=baseline.cell.name,
        candidate=candidate.cell.name,
        metric=metric,
        subset=subset,
        scenarios=len(paired),
        unpaired=len(before.keys() ^ after.keys()),
        templates=len(clusters),
        unit=unit_of(labels[s] for s in paired),
        baseline_value=math.fsum(before[s] for s in paired) / len(paired),
        candidate_value=math.fsum(after[s] for s in paired) / len(paired),
        difference=math.fsum(after[s] - before[s] for s in paired) / len(paired),
        interval=statistics.interval(clusters, -1.0, 1.0),
        p_value=statistics.p_value(clusters),
        flipped=tuple(
            Flip(snapshot=s, scenario=labels[s].scenario, baseline=before[s], candidate=after[s])
            for s in paired
            if not math.isclose(before[s], after[s], abs_tol=1e-9)
        ),
    )
    return [(comparison, clusters)]


def _judge(drafts: Sequence[_Draft]) -> list[Comparison]:
    tested = [draft.p_value for draft, _ in drafts if draft.p_value is not None]
    adjusted, judged = iter(statistics.holm(tested)), []
    for comparison, clusters in drafts:
        if comparison.p_value is not None:
            p = next(adjusted)
            outcome: dict[str, object] = {"p_adjusted": p, "corrected_for": len(tested)}
            if p < statistics.ALPHA:
                outcome["verdict"] = "worse" if loss(comparison) > 0 else "better"
            else:
                outcome["verdict"] = "no detectable difference"
                level = statistics.ALPHA / len(tested)
                outcome["detectable"] = statistics.detectable(clusters, level)
            comparison = comparison.model_copy(update=outcome)
        judged.append(comparison)
    return judged


def _scenario_means(
    graded: GradedCell, metric: str, within: Callable[[Label], bool]
) -> dict[str, float]:
    values = ((e.label, e.score.values[metric]) for e in graded.episodes if within(e.label))
    means = scenario_means((label, value) for label, value in values if value is not None)
    return {name: mean for name, (_, mean) in means.items()}


def _check_same_labels(baseline: GradedCell, candidate: GradedCell) -> None:
    ours = {episode.label.snapshot: episode.label for episode in baseline.episodes}
    for theirs in (episode.label for episode in candidate.episodes):
        label = ours.get(theirs.snapshot, theirs)
        if any(getattr(label, f) != getattr(theirs, f) for f in ("causes", "template", "profiles")):
            raise CujbenchError(
                f"the two runs have different labels for {label.snapshot}: bring both up to date "
                "with `cujbench grade DIR`"
            )
