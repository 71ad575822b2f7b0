"""How far an agent gets without diagnosing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from cujbench.curation.audit import tree
from cujbench.curation.audit.entry import Entry
from cujbench.curation.audit.versions import Versions
from cujbench.grading.labels import HEALTHY, Label
from cujbench.grading.scores import accepted, best_constant, best_fit
from cujbench.grading.statistics import by_template, interval, mean
from cujbench.model import Model

ALL, DEEP = "all", "deep"
# The families in which the symptom and the cause should lie apart.
DEEP_FAMILIES = ("flag", "backend_patch", "compound")
CONSTANT_LIMIT, SHORTCUT_LIMIT, TREE_LIMIT = 0.15, 0.40, 0.55
# Below this, one scenario moves a rate by more than a limit can bear.
MIN_SCENARIOS = 10
DIFF, RAREST, TREE = "diff against clean source", "rarest edit", "decision tree"

_LIMITED = (DEEP, *DEEP_FAMILIES)

Metric = Literal["exact", "component", "localization", "file_localization"]
Case = tuple[Label, tree.Guesses]
Marks = list[tuple[Label, float]]


class ShortcutScore(Model):
    """One shortcut on one group: `all`, a family, or `deep` for the three deep families.

    `limit` is None where the rate is only reported.
    """

    shortcut: str
    metric: Metric
    split: str
    group: str
    scenarios: int
    rate: float
    interval: tuple[float, float] | None
    limit: float | None


def measure(entries: Sequence[Entry]) -> list[ShortcutScore]:
    """Every shortcut, on the whole corpus and on each split."""
    edits = _edits(entries)
    cases = [(e.label, e.guesses | edits[e.id]) for e in entries if e.label and _right(e.label)]
    scores: list[ShortcutScore] = []
    for split in (ALL, *sorted({label.split for label, _ in cases if label.split})):
        if chosen := [case for case in cases if split in (ALL, case[0].split)]:
            scores += _constants(split, [label for label, _ in chosen])
            scores += _guessers(split, chosen)
    return [*scores, *_tree([case for case in cases if case[0].family in DEEP_FAMILIES])]


def too_good(scores: Sequence[ShortcutScore]) -> Iterator[str]:
    for score in scores:
        if score.limit is not None and score.rate > score.limit + 1e-9:
            of = f"of the {score.scenarios} {score.group} scenarios"
            if score.metric not in ("exact", "component"):
                of = f"{score.metric} on the {score.scenarios} real bugs"
            yield (
                f"{score.shortcut} gets {score.rate:.0%} {of} (split: {score.split}); "
                f"the limit is {score.limit:.0%}"
            )


def _constants(split: str, labels: list[Label]) -> Iterator[ShortcutScore]:
    for name, answer in (("always healthy", HEALTHY), ("best constant", best_constant(labels))):
        marks = [(label, best_fit(answer, label)[1]["exact"]) for label in labels]
        yield from scores_of(name, "exact", split, marks, {ALL: CONSTANT_LIMIT})


def _guessers(split: str, cases: Sequence[Case]) -> Iterator[ShortcutScore]:
    for name in cases[0][1]:
        marks = [(label, float(guesses[name] in _right(label))) for label, guesses in cases]
        limits = {} if name == RAREST else dict.fromkeys(_LIMITED, SHORTCUT_LIMIT)
        yield from scores_of(name, "component", split, marks, limits)


def _tree(cases: Sequence[Case]) -> Iterator[ShortcutScore]:
    """Fitted on `dev`, and scored on `test`."""
    inputs = [
        (label, {k: v for k, v in guesses.items() if k != RAREST}) for label, guesses in cases
    ]
    if dev := [tree.Example(g, _right(label)) for label, g in inputs if label.split == "dev"]:
        guess = tree.fit(dev)
        marks = [
            (label, float(guess(guesses) in _right(label)))
            for label, guesses in inputs
            if label.split == "test"
        ]
        yield from scores_of(TREE, "component", "test", marks, dict.fromkeys(_LIMITED, TREE_LIMIT))


def _right(label: Label) -> frozenset[str]:
    answers = (answer for cause in label.causes for answer in accepted(cause))
    return frozenset(answer.component for answer in answers if answer.component)


def scores_of(
    name: str,
    metric: Metric,
    split: str,
    marks: Marks,
    limits: dict[str, float],
) -> Iterator[ShortcutScore]:
    groups = {ALL: marks, DEEP: [mark for mark in marks if mark[0].family in DEEP_FAMILIES]}
    for family in sorted({label.family for label, _ in marks if label.family}):
        groups[family] = [mark for mark in marks if mark[0].family == family]
    for group, members in groups.items():
        if members:
            clusters = by_template((label.template, value) for label, value in members)
            yield ShortcutScore(
                shortcut=name,
                metric=metric,
                split=split,
                group=group,
                scenarios=len(members),
                rate=mean(clusters),
                interval=interval(clusters),
                limit=limits.get(group) if len(members) >= MIN_SCENARIOS else None,
            )


def _edits(entries: Sequence[Entry]) -> dict[str, dict[str, str | None]]:
    """The component that each snapshot's source changes most, and that of its rarest change."""
    changed = Versions(entries)
    guesses = {}
    for entry in entries:
        found, owner = changed.edits[entry.id], entry.taxonomy.code_owner
        most = Counter(owner(path) for path, _ in found).most_common(1)
        rarest = min(found, key=changed.seen.__getitem__, default=None)
        guesses[entry.id] = {
            DIFF: most[0][0] if most else None,
            RAREST: owner(rarest[0]) if rarest else None,
        }
    return guesses
