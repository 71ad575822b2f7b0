"""Scores for the source lines that a diagnosis names: DistDebug-Bench's, and our headline.

Everything here is half-open, as labels and DistDebug-Bench's files are. `half_open` is the one
place where a submitted block, whose last line is included, is converted.
"""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from cujbench.grading.labels import CausalBlock, Label
from cujbench.model import Model
from cujbench.tools import Block, Diagnosis

BLOCK_TOLERANCE = 5
# An answer may name this many lines for a shorter block of a real bug, and for missing code.
SHORT_BLOCK_LINES, MISSING_CODE_LINES = 3, 5
LOCALIZATIONS = ("localization", "file_localization", "function_localization")

# Method names that say nothing without their class. The benchmark has not published its list.
GENERIC_NAMES = frozenset(
    {"accept", "add", "apply", "build", "call", "check", "close", "create", "delete", "execute"}
    | {"get", "handle", "init", "invoke", "load", "main", "new", "next", "open", "process", "put"}
    | {"read", "remove", "run", "send", "set", "start", "stop", "update", "write"}
)

_GO_RECEIVER = re.compile(r"(?<!\w)\((?:\w+ )?\*?(\w+)(?:\[[^\]]*\])?\)[ .]*(?=\w)")

T = TypeVar("T")
U = TypeVar("U")
Lines = list[tuple[str, int, int]]  # File, start and end: sorted, and no two overlap.


class CodeScores(Model):
    """LOCALIZATIONS are ours; the others are published. An invalid attempt scores zero in all."""

    valid: bool = True
    localization: float = 0
    file_coverage: float = 0
    file_precision: float = 0
    function_coverage: float = 0
    function_precision: float = 0
    line_coverage: float = 0
    line_precision: float = 0
    block_coverage: float = 0
    block_precision: float = 0
    strict_block_coverage: float = 0
    mention_coverage: float = 0
    file_localization: float = 0
    function_localization: float = 0


def half_open(block: Block) -> CausalBlock:
    return CausalBlock(
        file=normal_path(block.file),
        function=block.function,
        start_line=block.start_line,
        end_line=block.end_line + 1,
    )


def score_code(diagnosis: Diagnosis | None, label: Label) -> CodeScores | None:
    """Score against the cause that fits best, or all causes together. None without any blocks."""
    answers = [cause.blocks for cause in label.causes if cause.blocks]
    if not answers:
        return None
    if diagnosis is None:
        return CodeScores(valid=False)
    answers.append(tuple(block for blocks in answers for block in blocks))
    predicted = [half_open(block) for block in diagnosis.blocks]
    text = "\n".join([diagnosis.reasoning, *(f"{b.file} {b.function}" for b in predicted)])
    return max(
        (score_blocks(gold, predicted, text, real=label.release is not None) for gold in answers),
        # The other scores break ties, so that the order of the causes does not count.
        key=lambda s: (s.localization, s.block_coverage, s.file_coverage, *dict(s).values()),
    )


def score_blocks(
    gold: Sequence[CausalBlock],
    predicted: Sequence[CausalBlock],
    text: str = "",
    real: bool = False,
) -> CodeScores:
    """Score predicted blocks against gold ones. `text` is searched for the gold functions.

    The blocks of a `real` bug were cut down to what the fix needs, so short ones get a margin.
    """
    gold, predicted = (
        [block.model_copy(update={"file": normal_path(block.file)}) for block in blocks]
        for blocks in (gold, predicted)
    )
    gold_files, files = ({b.file for b in blocks} for blocks in (gold, predicted))
    gold_names, names = (
        {name_parts(b.function.lower())[-2:] for b in blocks} - {()} for blocks in (gold, predicted)
    )
    spelled = _spelled_as(gold, predicted)
    return CodeScores(
        localization=_localization(gold, spelled, real),
        file_localization=_both_shares(gold_files, {block.file for block in spelled}),
        function_localization=_function_localization(gold, spelled),
        file_coverage=_matched(gold_files, files, same_file),
        file_precision=_matched(files, gold_files, same_file),
        function_coverage=_matched(gold_names, names, _same_function),
        function_precision=_matched(names, gold_names, _same_function),
        line_coverage=_shared_lines(gold, predicted),
        line_precision=_shared_lines(predicted, gold),
        block_coverage=_matched(gold, predicted, _near),
        block_precision=_matched(predicted, gold, _near),
        strict_block_coverage=_matched(gold, predicted, lambda a, b: _near(a, b, tolerance=0)),
        mention_coverage=_matched(gold, [text], _mentioned),
    )


def normal_path(path: str) -> str:
    """A path as labels spell it, from an evidence id or with either kind of slash."""
    return posixpath.normpath(path.strip().removeprefix("source:").replace("\\", "/")).lstrip("/")


def same_file(one: str, other: str) -> bool:
    """Whether two paths are equal, but for leading folders that one of them lacks."""
    return f"/{one}".endswith(f"/{other}") or f"/{other}".endswith(f"/{one}")


def name_parts(function: str) -> tuple[str, ...]:
    """The parts of a qualified name, without its arguments, type arguments and modifiers."""
    name = _GO_RECEIVER.sub(r"\1.", function[:1000])
    name = re.sub(r"<(init|clinit)>", r"\1", name).partition("(")[0]
    name = re.sub(r"<.*>|\[.*\]", "", name)
    words = name.split()
    return tuple(re.findall(r"[\w~]+", words[-1])) if words else ()


def _spelled_as(gold: Sequence[CausalBlock], predicted: Sequence[CausalBlock]) -> list[CausalBlock]:
    """A path must hold the whole gold path: `main.go` would otherwise name every such file."""
    files = sorted({block.file for block in gold}, key=len, reverse=True)
    paths = (next((f for f in files if f"/{b.file}".endswith(f"/{f}")), b.file) for b in predicted)
    return [b.model_copy(update={"file": path}) for b, path in zip(predicted, paths, strict=True)]


def _localization(
    gold: Sequence[CausalBlock], predicted: Sequence[CausalBlock], real: bool
) -> float:
    """The share of gold blocks that are hit, times the share of named lines that are gold.

    It depends only on the set of lines named, so repeating or splitting a block changes nothing.
    """
    named = _union(
        (b.file, b.start_line, b.end_line + (b.start_line == b.end_line)) for b in predicted
    )
    causal = _union(map(_own_lines, gold))
    hit = [block for block in gold if _overlap(_places(block), named)]
    excused: set[tuple[str, int]] = set()
    for block in sorted(hit, key=lambda b: (bool(b.places), _own_lines(b), b.places)):
        if real or block.places:
            allowed = MISSING_CODE_LINES if block.places else SHORT_BLOCK_LINES
            left = max(allowed - _overlap([_own_lines(block)], named), 0)
            near = _each_shared(_with_margin(block), named)
            spare = (x for x in near if x not in excused and not _holds(causal, *x))
            excused.update(list(islice(spare, left)))
    right = _overlap(causal, named) + len(excused)
    return _ratio(len(hit), len(gold)) * _ratio(right, _count(named))


def _own_lines(block: CausalBlock) -> tuple[str, int, int]:
    """A block of no width is a gap where code is missing: the lines on both sides stand for it."""
    gap = block.start_line == block.end_line
    return block.file, block.start_line - gap, block.end_line + gap


def _places(block: CausalBlock) -> Lines:
    return _union([_own_lines(block), *((block.file, *place) for place in block.places)])


def _with_margin(block: CausalBlock) -> Lines:
    """Its places, and every range of SHORT_BLOCK_LINES that holds it."""
    file, start, end = _own_lines(block)
    margin = max(SHORT_BLOCK_LINES - (end - start), 0)
    return _union([(file, start - margin, end + margin), *_places(block)])


def _function_localization(gold: Sequence[CausalBlock], predicted: Sequence[CausalBlock]) -> float:
    """Code outside any function counts as one function of its file."""

    def unit(block: CausalBlock) -> tuple[str, tuple[str, ...]]:
        return block.file, name_parts(block.function.lower())[-2:]

    meant = (next((g for g in gold if _is_at(b, g)), None) or _namesake(b, gold) for b in predicted)
    return _both_shares(set(map(unit, gold)), set(map(unit, meant)))


def _is_at(block: CausalBlock, causal: CausalBlock) -> bool:
    """Whether it hits the causal block and has few other lines, whichever function it states."""
    hit = _overlap([_own_lines(block)], _places(causal))
    own = _overlap([_own_lines(block)], [_own_lines(causal)])
    return bool(hit) and block.end_line - block.start_line - own <= BLOCK_TOLERANCE


def _namesake(block: CausalBlock, gold: Sequence[CausalBlock]) -> CausalBlock:
    """The causal block of the function that it states, or else itself."""
    name = name_parts(block.function.lower())[-2:]
    for causal in gold:
        other = name_parts(causal.function.lower())[-2:]
        if name and other and causal.file == block.file and _same_function(name, other):
            return causal
    return block


def _both_shares(gold: set[T], named: set[T]) -> float:
    return _ratio(len(gold & named), len(gold)) * _ratio(len(gold & named), len(named))


def _shared_lines(these: Sequence[CausalBlock], those: Sequence[CausalBlock]) -> float:
    """The share of the lines of `these` that `those` have too."""
    lines = _union((b.file, b.start_line, b.end_line) for b in these)
    others = _union(
        (file, b.start_line, b.end_line)
        for file in {block.file for block in these}
        for b in those
        if same_file(file, b.file)
    )
    return _ratio(_overlap(lines, others), _count(lines))


def _union(ranges: Iterable[tuple[str, int, int]]) -> Lines:
    merged: Lines = []
    for file, start, end in sorted(ranges):
        if merged and merged[-1][0] == file and start <= merged[-1][2]:
            merged[-1] = (file, merged[-1][1], max(end, merged[-1][2]))
        elif start < end:
            merged.append((file, start, end))
    return merged


def _overlap(these: Lines, those: Lines) -> int:
    return sum(
        max(0, min(end, other_end) - max(start, other_start))
        for file, start, end in these
        for other_file, other_start, other_end in those
        if file == other_file
    )


def _each_shared(these: Lines, those: Lines) -> Iterator[tuple[str, int]]:
    for file, start, end in these:
        for other_file, other_start, other_end in those:
            if file == other_file:
                yield from ((file, n) for n in range(max(start, other_start), min(end, other_end)))


def _holds(lines: Lines, file: str, line: int) -> bool:
    return _overlap(lines, [(file, line, line + 1)]) > 0


def _count(lines: Lines) -> int:
    return sum(end - start for _, start, end in lines)


def _matched(these: Collection[T], those: Collection[U], match: Callable[[T, U], bool]) -> float:
    return _ratio(sum(any(match(this, that) for that in those) for this in these), len(these))


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


def _near(one: CausalBlock, other: CausalBlock, tolerance: int = BLOCK_TOLERANCE) -> bool:
    return (
        same_file(one.file, other.file)
        and one.start_line < other.end_line + tolerance
        and other.start_line < one.end_line + tolerance
    )


def _same_function(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """A bare method matches a qualified one."""
    return one[-len(other) :] == other[-len(one) :]


def _mentioned(block: CausalBlock, text: str) -> bool:
    parts = name_parts(block.function.lower())
    needed = parts[-2:] if parts and parts[-1] in GENERIC_NAMES else parts[-1:]
    pattern = r"\)?(?:\.|::|#|\$)".join(map(re.escape, needed))
    return bool(needed and re.search(rf"(?<!\w){pattern}(?!\w)", text.lower()))
