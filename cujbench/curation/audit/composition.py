"""What a corpus holds, counted for its datasheet."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from cujbench.curation.audit.entry import Entry
from cujbench.curation.audit.incidents.figures import IncidentFigures, figures
from cujbench.curation.audit.real.bug import Bug
from cujbench.grading.labels import Label
from cujbench.grading.scores import accepted
from cujbench.model import Model, added


class RealFigures(Model):
    """`stack_ends_in_cause` has the snapshots with a stack trace that ends in a causal file."""

    count: int
    releases: int
    causal_files: int
    stack_ends_in_cause: list[str]


class Composition(Model):
    """`look_alikes` are disjoint pairs in one split with one symptom and no answer in common.

    Snapshots whose label a person has `rejected` are in no other figure.
    """

    snapshots: int
    unlabelled: int
    bytes: int
    templates: int
    counts: dict[str, dict[str, int]]
    look_alikes: list[tuple[str, str]]
    incidents: IncidentFigures | None = added(None)
    real_bugs: RealFigures | None = added(None)
    rejected: int = added(0)


def composition(
    entries: Sequence[Entry], bugs: Sequence[Bug] = (), rejected: int = 0
) -> Composition:
    labels = [entry.label for entry in entries if entry.label]
    counts = {
        fact: _count(getattr(label, fact) for label in labels)
        for fact in ("app", "split", "family", "difficulty")
    }
    causes = [cause for x in labels for cause in (x.causes if x.incident else x.causes[:1])]
    counts["layer"] = _count(cause.layer for cause in causes)
    counts["type"] = _count(cause.type for cause in causes)
    counts["timing"] = _count(label.structure.timing for label in labels if label.structure)
    counts["knowable from"] = _count(
        next((name for name, key in label.profiles.items() if key.knowable), None)
        for label in labels
    )
    return Composition(
        snapshots=len(entries),
        unlabelled=len(entries) - len(labels),
        bytes=sum(entry.size for entry in entries),
        templates=len({label.template for label in labels}),
        counts=counts,
        look_alikes=_look_alikes(entries),
        incidents=figures(entries),
        real_bugs=_real_figures(bugs) if bugs else None,
        rejected=rejected,
    )


def _real_figures(bugs: Sequence[Bug]) -> RealFigures:
    return RealFigures(
        count=len(bugs),
        releases=len({bug.release for bug in bugs} - {None}),
        causal_files=len({(bug.label.app, file) for bug in bugs for file in bug.digests}),
        stack_ends_in_cause=[bug.label.snapshot for bug in bugs if bug.stack_ends_in_cause],
    )


def _count(values: Iterable[str | None]) -> dict[str, int]:
    return dict(sorted(Counter(filter(None, values)).items()))


def _look_alikes(entries: Sequence[Entry]) -> list[tuple[str, str]]:
    waiting: dict[object, list[Label]] = defaultdict(list)
    pairs = []
    for entry in entries:
        if entry.label and entry.symptom and not (entry.label.incident or entry.label.release):
            alike = waiting[entry.label.split, entry.symptom]
            other = next((o for o in alike if _answers(o).isdisjoint(_answers(entry.label))), None)
            if other:
                alike.remove(other)
                pairs.append((other.snapshot, entry.id))
            else:
                alike.append(entry.label)
    return pairs


def _answers(label: Label) -> set[tuple[str | None, str | None]]:
    return {(a.component, a.type) for cause in label.causes for a in accepted(cause)}
