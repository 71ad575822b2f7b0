"""Code scores over many bugs and attempts, aggregated as DistDebug-Bench publishes them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, pstdev
from typing import NamedTuple

from cujbench.grading.code_categories import ANCHOR, DISTANCE
from cujbench.grading.code_scores import LOCALIZATIONS, CodeScores
from cujbench.grading.labels import Label
from cujbench.grading.statistics import by_template, interval
from cujbench.model import Model

ATTEMPTS_PER_BUG = 3
PUBLISHED = tuple(name for name in CodeScores.model_fields if name not in ("valid", *LOCALIZATIONS))


class Attempts(NamedTuple):
    """One bug's scores, in the order of its attempts."""

    template: str
    categories: Mapping[str, str]
    scores: Sequence[CodeScores]

    @property
    def counted(self) -> list[CodeScores]:
        """The published selection: the first three valid attempts."""
        return [scores for scores in self.scores if scores.valid][:ATTEMPTS_PER_BUG]


class CodeMeans(Model):
    """Means within each bug, and then across bugs.

    `localization` takes every attempt, and an invalid one as zero. The published `metrics` skip
    invalid attempts, and so cover only `bugs_scored`; they are None where that is no bug.
    """

    bugs: int
    bugs_scored: int
    attempts: int
    invalid: int
    localization: float
    metrics: dict[str, float | None]


class CodeSummary(CodeMeans):
    """Both intervals are 95%: ours is over templates, and the published one over bugs."""

    localization_interval: tuple[float, float] | None
    block_coverage_interval: tuple[float, float] | None
    mean_within_bug_std: float | None
    flaky_bugs: tuple[str, ...]
    incomplete_bugs: tuple[str, ...]
    by_category: dict[str, dict[str, CodeMeans]]
    per_bug: dict[str, CodeMeans]


def bug_name(label: Label) -> str:
    return label.scenario or label.snapshot


def summarize_code(episodes: Iterable[tuple[Label, CodeScores | None]]) -> CodeSummary | None:
    """Summarise a cell's episodes, given in the order of their attempts. None if none is scored."""
    labels, scores = {}, defaultdict(list)
    for label, scored in episodes:
        if scored is not None:
            labels[bug_name(label)] = label
            scores[bug_name(label)].append(scored)
    bugs = {name: Attempts(x.template, x.categories, scores[name]) for name, x in labels.items()}
    return summarize_bugs(bugs) if bugs else None


def summarize_bugs(bugs: Mapping[str, Attempts]) -> CodeSummary:
    """Summarise bugs by name. One without any attempt is incomplete, and zero in the headline."""
    bugs = dict(sorted(bugs.items()))
    per_bug = {name: _means([bug]) for name, bug in bugs.items()}
    coverages = {
        name: [scores.block_coverage for scores in bug.counted]
        for name, bug in bugs.items()
        if bug.counted
    }
    templates = by_template((bug.template, per_bug[n].localization) for n, bug in bugs.items())
    return CodeSummary(
        **dict(_means(list(bugs.values()))),
        localization_interval=interval(templates),
        block_coverage_interval=bootstrap([fmean(values) for values in coverages.values()]),
        mean_within_bug_std=fmean(map(pstdev, coverages.values())) if coverages else None,
        flaky_bugs=tuple(name for name, values in coverages.items() if is_flaky(values)),
        incomplete_bugs=tuple(name for name in bugs if name not in coverages),
        by_category={
            category: groups
            for category in (ANCHOR, DISTANCE)
            if (groups := _by_category(bugs.values(), category))
        },
        per_bug=per_bug,
    )


def is_flaky(block_coverages: Sequence[float]) -> bool:
    """The published test, in raw doubles: 0.8 - 0.6 passes it, and 0.4 - 0.2 does not."""
    return max(block_coverages) - min(block_coverages) > 0.2


def bootstrap(means: Sequence[float]) -> tuple[float, float] | None:
    """The published interval, from each bug's mean in the order of their names."""
    if len(means) < 2:
        return None
    import numpy as np

    generator = np.random.Generator(np.random.PCG64(2026))
    draws = (generator.integers(0, len(means), size=(1000, len(means))) for _ in range(10))
    resampled = np.concatenate([np.array(means)[rows].mean(axis=1) for rows in draws])
    low, high = np.quantile(resampled, [0.025, 0.975])
    return float(low), float(high)


def _by_category(bugs: Iterable[Attempts], category: str) -> dict[str, CodeMeans]:
    groups = defaultdict(list)
    for bug in bugs:
        if category in bug.categories:
            groups[bug.categories[category]].append(bug)
    return {value: _means(groups[value]) for value in sorted(groups)}


def _means(bugs: Sequence[Attempts]) -> CodeMeans:
    scored = [bug.counted for bug in bugs if bug.counted]
    return CodeMeans(
        bugs=len(bugs),
        bugs_scored=len(scored),
        attempts=sum(len(bug.scores) for bug in bugs),
        invalid=sum(not scores.valid for bug in bugs for scores in bug.scores),
        localization=fmean(_mean(bug.scores, "localization") for bug in bugs),
        metrics={
            metric: fmean(_mean(counted, metric) for counted in scored) if scored else None
            for metric in PUBLISHED
        },
    )


def _mean(attempts: Sequence[CodeScores], metric: str) -> float:
    return fmean(getattr(scores, metric) for scores in attempts) if attempts else 0.0
