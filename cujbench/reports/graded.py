"""A run's episodes with their scores, and without their calls, so that many fit in memory."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from cujbench.corpus.entries import check_label
from cujbench.episode import Ending, Usage
from cujbench.grading.labels import Label
from cujbench.grading.scores import Score, score
from cujbench.runs.store import Cell, Run, StoredEpisode

Unit = Literal["template", "incident"]


@dataclass(frozen=True)
class GradedEpisode:
    """`answer` is the component, layer and type that were submitted."""

    label: Label
    attempt: int
    ending: Ending
    detail: str
    answer: tuple[str | None, str | None, str | None] | None
    usage: Usage
    seconds: float | None
    score: Score
    lost: tuple[str, ...] = ()


@dataclass(frozen=True)
class GradedCell:
    """`episodes` are those that have finished and have a label that nobody rejected.

    `running` and `waiting` count what a live process is at, and `not_run` the other planned
    episodes that have not finished. `unfinished_cost_usd` is what all such tries have spent.
    """

    cell: Cell
    episodes: tuple[GradedEpisode, ...]
    not_run: int
    not_run_reasons: tuple[str, ...]
    unlabelled: tuple[str, ...]
    unfinished_cost_usd: float
    running: int = 0
    waiting: int = 0

    @property
    def unfinished(self) -> int:
        return self.not_run + self.running + self.waiting

    @property
    def snapshots(self) -> frozenset[str]:
        return frozenset(episode.label.snapshot for episode in self.episodes)

    @property
    def budgets(self) -> set[int]:
        """The budgets of its episodes on incidents."""
        return {e.score.triage.budget for e in self.episodes if e.score.triage}


def grade_run(run: Run) -> list[GradedCell]:
    return [_grade_cell(run, cell) for cell in run.cells]


def grade_episode(stored: StoredEpisode, label: Label) -> GradedEpisode:
    record, given = stored.record, stored.record.diagnosis
    check_label(label, record.snapshot_digest)
    return GradedEpisode(
        label=label,
        attempt=stored.attempt,
        ending=record.ending,
        detail=record.detail,
        answer=(given.component, given.layer, given.type) if given else None,
        usage=record.usage,
        seconds=stored.seconds,
        lost=record.lost,
        score=score(record, label, stored.calls_known),
    )


def headline(episodes: Iterable[GradedEpisode]) -> str:
    """The headline that they all have, or else `exact`."""
    each = {episode.score.headline for episode in episodes}
    return each.pop() if len(each) == 1 else "exact"


def unit_of(labels: Iterable[Label]) -> Unit:
    """What one observation is called."""
    return "incident" if {label.incident for label in labels} == {True} else "template"


def scenario_name(label: Label) -> str:
    return f"{label.snapshot} ({label.scenario})" if label.scenario else label.snapshot


def _grade_cell(run: Run, cell: Cell) -> GradedCell:
    rejected = {name for name, label in run.labels.items() if label.rejected}
    left = {key: state for key, state in run.states(cell).items() if key[0] not in rejected}
    episodes, unlabelled, reasons, sunk = [], [], {}, 0.0
    for stored in run.episodes(cell):
        record, label = stored.record, run.labels.get(stored.record.snapshot)
        sunk += stored.earlier_cost_usd
        if record.ending == "not_run":
            reasons[record.snapshot, stored.attempt] = record.detail
            sunk += record.usage.cost_usd or 0
            continue
        left.pop((record.snapshot, stored.attempt), None)
        if label is None:
            unlabelled.append(record.snapshot)
        elif not label.rejected:
            episodes.append(grade_episode(stored, label))
    why = {reason for key, reason in reasons.items() if reason and left.get(key) == "not_run"}
    counts = Counter(left.values())
    return GradedCell(
        cell=cell,
        episodes=tuple(episodes),
        not_run=counts["not_run"],
        not_run_reasons=tuple(sorted(why)),
        unlabelled=tuple(unlabelled),
        unfinished_cost_usd=sunk,
        running=counts["running"],
        waiting=counts["waiting"],
    )
