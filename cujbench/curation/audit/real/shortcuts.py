"""How well an agent locates real bugs without diagnosing."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from cujbench.curation.audit.real.bug import Bug
from cujbench.curation.audit.shortcuts import ALL, MIN_SCENARIOS, Metric, ShortcutScore, scores_of
from cujbench.grading.code_scores import score_code
from cujbench.tools import Block, Diagnosis

LIMITS: dict[Metric, float] = {"localization": 0.25, "file_localization": 0.40}


def _commonest_dev_file(bug: Bug, bugs: Sequence[Bug]) -> list[Block]:
    """The lines that the app's other `dev` bugs have in the file that most of them are in."""
    dev = [b for b in bugs if (b.label.app, b.label.split) == (bug.label.app, "dev") and b != bug]
    commonest = Counter(file for other in dev for file in other.digests).most_common(1)
    return [
        Block(file=b.file, start_line=b.start_line, end_line=max(b.end_line - 1, b.start_line))
        for other in dev
        for b in other.blocks
        if b.file == commonest[0][0] and b.start_line > 0
    ]


def _largest_file(bug: Bug, bugs: Sequence[Bug]) -> list[Block]:
    return [bug.largest] if bug.largest else []


def _last_frame(bug: Bug, bugs: Sequence[Bug]) -> list[Block]:
    return [Block(file=f.file, start_line=f.line, end_line=f.line) for f in bug.frames[-1:]]


SHORTCUTS: dict[str, Callable[[Bug, Sequence[Bug]], list[Block]]] = {
    "commonest dev file": _commonest_dev_file,
    "largest file": _largest_file,
    "last stack frame": _last_frame,
}


def measure(bugs: Sequence[Bug]) -> Iterator[ShortcutScore]:
    """Every shortcut, on all of the bugs and on each split."""
    splits = (ALL, *sorted({bug.label.split for bug in bugs if bug.label.split}))
    for name, shortcut in SHORTCUTS.items():
        answers = ((bug.label, Diagnosis(blocks=tuple(shortcut(bug, bugs)))) for bug in bugs)
        graded = [(label, got) for label, answer in answers if (got := score_code(answer, label))]
        for split in splits:
            for metric, limit in LIMITS.items():
                marks = [(x, getattr(got, metric)) for x, got in graded if split in (ALL, x.split)]
                scores = scores_of(name, metric, split, marks, {ALL: limit})
                yield from (score for score in scores if score.group == ALL)


def too_many_stacks(bugs: Sequence[Bug]) -> Iterator[str]:
    count = sum(bug.stack_ends_in_cause for bug in bugs)
    if len(bugs) >= MIN_SCENARIOS and 3 * count > len(bugs):
        yield (
            f"{count} of the {len(bugs)} real bugs have a stack trace that ends in a causal file; "
            "the limit is a third"
        )
