"""What a run shows: every metric by cell and group, beside the floors that need no skill."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from cujbench.grading import statistics
from cujbench.grading.agreement import Layers, layers
from cujbench.grading.clusters import clusters_of, count_units
from cujbench.grading.code_summary import CodeSummary, summarize_code
from cujbench.grading.labels import HEALTHY, Answer, Label, all_real
from cujbench.grading.metrics import METRICS
from cujbench.grading.scores import best_constant, best_fit
from cujbench.grading.triage import Triage, triage
from cujbench.reports.compare import Comparison, between_profiles
from cujbench.reports.graded import GradedCell, GradedEpisode, grade_run, headline
from cujbench.runs.store import Run, digest

_ORDER = ("healthy", "easy", "medium", "hard")


@dataclass(frozen=True)
class Measure:
    """The mean of a metric over the scenarios where it is defined, which have `n` episodes."""

    clusters: tuple[statistics.Cluster, ...]
    n: int
    rate: bool = True

    @property
    def scenarios(self) -> int:
        return sum(cluster.size for cluster in self.clusters)

    @property
    def total(self) -> float:
        return math.fsum(cluster.total for cluster in self.clusters)

    @property
    def value(self) -> float:
        return self.total / self.scenarios

    @property
    def interval(self) -> tuple[float, float] | None:
        return _interval(self.clusters, self.rate)


@dataclass(frozen=True)
class Point:
    """After some calls: the F1, and the share of causes found, which needs a cause to find."""

    call: int
    f1: Measure
    found: Measure | None


@dataclass(frozen=True)
class Summary:
    """Some of a cell's episodes. A metric that none of them defines is left out of `metrics`."""

    episodes: tuple[GradedEpisode, ...]

    @cached_property
    def metrics(self) -> dict[str, Measure]:
        measures = {
            name: _measure(((e.label, e.score.values[name]) for e in self.episodes), metric.rate)
            for name, metric in METRICS.items()
        }
        return {name: measure for name, measure in measures.items() if measure.clusters}

    @property
    def headline(self) -> str:
        return headline(self.episodes)

    @cached_property
    def curve(self) -> list[Point]:
        """A point for each call of the budget, from 0. It is empty without incidents."""
        return curve_of(self._triages)

    @cached_property
    def found_by_kind(self) -> dict[str, Measure]:
        kinds = {kind for label, _ in self._triages for c in label.causes for kind in c.kinds}
        return {
            kind: _measure((label, result.recall_of(kind)) for label, result in self._triages)
            for kind in sorted(kinds)
        }

    @cached_property
    def _triages(self) -> list[tuple[Label, Triage]]:
        return [(e.label, e.score.triage) for e in self.episodes if e.score.triage]

    @property
    def scenarios(self) -> int:
        return len({episode.label.snapshot for episode in self.episodes})

    @property
    def templates(self) -> int:
        return count_units(episode.label for episode in self.episodes)

    @property
    def endings(self) -> Counter[str]:
        return Counter(episode.ending for episode in self.episodes)

    @property
    def misses(self) -> Counter[str]:
        return Counter(episode.score.miss for episode in self.episodes if episode.score.miss)

    def spent(self, field: str) -> tuple[float | None, int]:
        """The sum of a field of Usage as far as it is known, and how many episodes lack it."""
        values = [getattr(episode.usage, field) for episode in self.episodes]
        known = [value for value in values if value is not None]
        return sum(known) if known else None, len(values) - len(known)


@dataclass(frozen=True)
class Attempts:
    """Over the scenarios with at least k attempts, for each k. A flaky one has both outcomes."""

    pass_at: dict[int, Measure]
    pass_all: dict[int, Measure]
    flaky: tuple[tuple[Label, int, int], ...]  # With its passes and attempts.


@dataclass(frozen=True)
class CellReport:
    """`groups` goes from a way to divide scenarios, such as `family`, to each of its values."""

    graded: GradedCell
    overall: Summary
    groups: dict[str, dict[str, Summary]]
    attempts: Attempts | None
    code: CodeSummary | None


@dataclass(frozen=True)
class Floor:
    """An answer that takes no skill, given on every scenario."""

    name: str
    answer: Answer
    exact: Measure
    a1: Measure


@dataclass(frozen=True)
class Report:
    """`labels` are those of the graded scenarios, which the floors and digests are about too.

    `rejected` ones are in no figure. `live` is whether a process is still writing to the run.
    """

    cells: tuple[CellReport, ...]
    headline: str
    labels: tuple[Label, ...]
    unlabelled: tuple[str, ...]
    floors: tuple[Floor, ...]
    comparisons: tuple[Comparison, ...]
    rejected: tuple[Label, ...] = ()
    live: bool = False

    @property
    def complete(self) -> bool:
        return not any(cell.graded.unfinished for cell in self.cells)

    @property
    def real(self) -> bool:
        """Whether every scenario is a real bug."""
        return all_real(self.labels)

    @property
    def layers(self) -> Layers:
        return layers([*self.labels, *self.rejected])

    @property
    def claiming_nothing(self) -> Measure | None:
        """The `triage` of an agent that claims nothing, if there are incidents."""
        scores = [(x, triage((), x.causes, 0).score) for x in self.labels if x.incident]
        return _measure(scores) if scores else None

    @property
    def corpus_digest(self) -> str:
        return digest([label.digest for label in self.labels])

    @property
    def labels_digest(self) -> str:
        return digest([x.model_dump(mode="json", exclude_defaults=True) for x in self.labels])


def build_report(run: Run) -> Report:
    cells = grade_run(run)
    episodes = [episode for cell in cells for episode in cell.episodes]
    labels = [run.labels[name] for name in sorted({e.label.snapshot for e in episodes})]
    unlabelled = {*run.info.unlabelled, *(name for cell in cells for name in cell.unlabelled)}
    return Report(
        cells=tuple(map(_cell_report, cells)),
        headline=headline(episodes),
        labels=tuple(labels),
        unlabelled=tuple(sorted(unlabelled - run.labels.keys())),
        floors=floors(labels),
        comparisons=tuple(between_profiles(cells)),
        rejected=tuple(label for label in run.labels.values() if label.rejected),
        live=run.live is not None,
    )


def floors(labels: Sequence[Label]) -> tuple[Floor, ...]:
    found = []
    for name, answer in (("always healthy", HEALTHY), ("best constant", best_constant(labels))):
        fits = [(label, best_fit(answer, label)[1]) for label in labels]
        exact, a1 = (_measure((x, fit.get(m)) for x, fit in fits) for m in ("exact", "a1"))
        found.append(Floor(name, answer, exact, a1))
    return tuple(floor for floor in found if floor.exact.clusters)


def curve_of(triages: Sequence[tuple[Label, Triage]]) -> list[Point]:
    budget = max((result.budget for _, result in triages), default=-1)
    points = []
    for call in range(budget + 1):
        f1 = _measure((label, result.f1_at(call)) for label, result in triages)
        found = _measure((label, result.recall_at(call)) for label, result in triages)
        points.append(Point(call, f1, found if found.n else None))
    return points


def groups_of(label: Label) -> dict[str, str]:
    own = {"family": label.family, "difficulty": label.difficulty}
    return {name: value for name, value in own.items() if value} | label.categories


def group_order(value: str) -> tuple[int, str]:
    return _ORDER.index(value) if value in _ORDER else len(_ORDER), value


def _cell_report(graded: GradedCell) -> CellReport:
    groups: dict[str, dict[str, list[GradedEpisode]]] = {"family": {}, "difficulty": {}}
    for episode in graded.episodes:
        for name, value in groups_of(episode.label).items():
            groups.setdefault(name, {}).setdefault(value, []).append(episode)
    return CellReport(
        graded=graded,
        overall=Summary(graded.episodes),
        groups={
            name: {v: Summary(tuple(values[v])) for v in sorted(values, key=group_order)}
            for name, values in groups.items()
        },
        attempts=_attempts(graded.episodes),
        code=summarize_code((episode.label, episode.score.code) for episode in graded.episodes),
    )


def _attempts(episodes: Iterable[GradedEpisode]) -> Attempts | None:
    outcomes: dict[str, tuple[Label, int, int]] = {}
    for episode in episodes:
        if (exact := episode.score.values["exact"]) is not None:
            label, passed, tried = outcomes.get(episode.label.snapshot, (episode.label, 0, 0))
            outcomes[label.snapshot] = (label, passed + int(exact), tried + 1)
    most = max((tried for _, _, tried in outcomes.values()), default=0)
    if most < 2:
        return None

    def curve(chance: Callable[[int, int, int], float]) -> dict[int, Measure]:
        return {
            k: _measure((x, chance(k, n, passed)) for x, passed, n in outcomes.values() if n >= k)
            for k in range(1, most + 1)
        }

    flaky = tuple(outcome for outcome in outcomes.values() if 0 < outcome[1] < outcome[2])
    return Attempts(curve(statistics.pass_at), curve(statistics.pass_all), flaky)


def _measure(values: Iterable[tuple[Label, float | None]], rate: bool = True) -> Measure:
    defined = [(label, value) for label, value in values if value is not None]
    return Measure(tuple(clusters_of(defined)), len(defined), rate)


@lru_cache(maxsize=4096)
def _interval(clusters: tuple[statistics.Cluster, ...], rate: bool) -> tuple[float, float] | None:
    return statistics.interval(clusters) if rate else statistics.count_interval(clusters)
