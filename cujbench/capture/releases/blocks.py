"""From the hunks that a fix needs to the lines of the buggy release that are at fault."""

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from cujbench.capture.releases.hunks import Hunk, applied, lines_of
from cujbench.grading.labels import CausalBlock
from cujbench.grading.patch_blocks import causal_blocks
from cujbench.tools.source.outline import Symbol, enclosing, outline

# How many lines from where the fix put it missing code could as well stand.
_REACH_IN_FUNCTION, _REACH_ELSEWHERE = 10, 5
_IMPORT = re.compile(
    rb"(?m)^[ \t]*(from[ \t]+\S+[ \t]+import[ \t]*\([^)]*\)|import[ \t]*\{[^}]*\}"
    rb"|(from[ \t]+\S+[ \t]+)?import[ \t].*|\{%[ \t]*load[ \t][^%]*%\}[ \t\r]*$)"
)
_ASSIGNMENT = re.compile(rb"(?:const |let |var )?(\w+) = ")
_CLOSING = re.compile(rb"\s*(\{%-?\s*end\w+\s*-?%\}|</\w+>|[])};]*)\s*")


def blocks_of(buggy: Mapping[str, bytes], needed: Sequence[Hunk]) -> tuple[CausalBlock, ...]:
    """Empty if the fix only adds files. Its imports and helpers count only if nothing else does."""
    hunks = [hunk for hunk in needed if hunk.file in buggy]
    core = [hunk for hunk in hunks if not _serves_others(buggy, hunk, needed)] or hunks
    blocks: list[CausalBlock] = []
    for file in sorted({hunk.file for hunk in core}):
        own = [hunk for hunk in core if hunk.file == file]
        changed = applied(buggy, [hunk for hunk in own if hunk.start < hunk.end]).get(
            file, buggy[file]
        )
        texts = (data.decode(errors="replace") for data in (changed or b"", buggy[file]))
        found = causal_blocks(file, *texts)
        for gap in (_missing(buggy, hunk) for hunk in own if hunk.start == hunk.end):
            if not any(_touches(gap, block) for block in found):
                found.append(gap)
        blocks += sorted(found, key=lambda block: block.start_line)
    return tuple(blocks)


def _serves_others(buggy: Mapping[str, bytes], hunk: Hunk, needed: Sequence[Hunk]) -> bool:
    """Whether it only imports, closes what another hunk opens, or defines what another uses."""
    old, added = buggy[hunk.file], hunk.lines or ()
    if all(map(_CLOSING.fullmatch, [*lines_of(old)[hunk.start : hunk.end], *added])):
        return True
    if _only_imports(old, hunk.start, hunk.end) and _only_imports(
        _alone(buggy, hunk), hunk.start, hunk.start + len(added)
    ):
        return True
    others = b"".join(line for other in needed if other != hunk for line in other.lines or ())
    names = _defined(old, hunk) if hunk.start == hunk.end else []
    return bool(names) and all(re.search(rb"(?<!def )\b%b\b" % re.escape(n), others) for n in names)


def _defined(old: bytes, hunk: Hunk) -> list[bytes]:
    """The function or the variables that added lines bring in. Empty if they do anything else."""
    known = {symbol.name for symbol in outline(hunk.file, old) or ()}
    if hunk.function and hunk.function not in known:
        return [hunk.function.rpartition(".")[2].encode()]
    code = textwrap.dedent(b"".join(hunk.lines or ()).decode(errors="replace")).encode()
    statements = [line for line in lines_of(code) if not re.match(rb"\s|#|//|[])}]", line)]
    names = [found[1] for found in map(_ASSIGNMENT.match, statements) if found]
    fresh = [name for name in names if not re.search(rb"\b%b = " % name, old)]
    return fresh if len(fresh) == len(statements) else []


def _only_imports(data: bytes, start: int, end: int) -> bool:
    blanked = lines_of(_IMPORT.sub(lambda found: b"\n" * found[0].count(b"\n"), data))
    return not any(line.strip() for line in blanked[start:end])


def _alone(buggy: Mapping[str, bytes], hunk: Hunk) -> bytes:
    return applied(buggy, [hunk])[hunk.file] or b""


def _missing(buggy: Mapping[str, bytes], hunk: Hunk) -> CausalBlock:
    """The lines on both sides of the gap, or the head of a class that lacks a member.

    Its `places` are the lines nearby in the same function, or those between a class's methods.
    """
    lines, symbols = lines_of(buggy[hunk.file]), outline(hunk.file, buggy[hunk.file]) or ()
    owner = _owner(symbols, hunk)
    name = owner.name if owner else ""
    filled = [n for n, line in enumerate(lines, 1) if line.strip()]
    beside = [n for n in filled if n <= hunk.start][-1:] + [n for n in filled if n > hunk.start][:1]
    marked = [n for n in beside if enclosing(symbols, n) == name]
    marked = marked or ([owner.start_line] if owner else beside) or [1]

    first, last = (owner.start_line, owner.end_line) if owner else (1, len(lines))
    if not (owner and owner.kind == "class"):
        reach = _REACH_IN_FUNCTION if owner else _REACH_ELSEWHERE
        first, last = max(first, hunk.start + 1 - reach), min(last, hunk.start + reach)
    edges = {n for symbol in symbols for n in (symbol.start_line, symbol.end_line)}
    free = [n for n in range(first, last + 1) if n in edges or enclosing(symbols, n) == name]
    return CausalBlock(
        file=hunk.file,
        start_line=marked[0],
        end_line=marked[-1] + 1,
        function=name,
        places=_ranges([*free, *beside, *marked]),
    )


def _owner(symbols: Sequence[Symbol], hunk: Hunk) -> Symbol | None:
    """The innermost definition of the buggy file that the hunk's lines are added to."""
    around = [s for s in symbols if f"{hunk.function}.".startswith(f"{s.name}.")]

    def fit(symbol: Symbol) -> tuple[int, int]:
        return -len(symbol.name), max(symbol.start_line - hunk.start, hunk.start - symbol.end_line)

    return min(around, key=fit, default=None)


def _touches(gap: CausalBlock, block: CausalBlock) -> bool:
    return gap.start_line < block.end_line and block.start_line < gap.end_line


def _ranges(numbers: Iterable[int]) -> tuple[tuple[int, int], ...]:
    runs = groupby(enumerate(sorted(set(numbers))), key=lambda pair: pair[1] - pair[0])
    spans = ([number for _, number in run] for _, run in runs)
    return tuple((span[0], span[-1] + 1) for span in spans)
