"""The differences between two releases, as pieces that can each be applied alone."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from cujbench.tools.source.outline import enclosing, outline


@dataclass(frozen=True)
class Hunk:
    """`lines` replace those of the buggy file from `start`, counted from 0, up to `end`.

    They are None if the fix removes the file. `function` is the definition that the hunk is in.
    """

    file: str
    start: int
    end: int
    lines: tuple[bytes, ...] | None
    function: str = ""


def lines_of(data: bytes) -> list[bytes]:
    """With their ends. Only a line feed ends a line, as for the tools."""
    return io.BytesIO(data).readlines()


def hunks_between(buggy: Mapping[str, bytes], fixed: Mapping[str, bytes]) -> Iterator[Hunk]:
    for file in sorted({*buggy, *fixed}):
        if file not in buggy:
            yield Hunk(file, 0, 0, tuple(lines_of(fixed[file])))
        elif file not in fixed:
            yield Hunk(file, 0, len(lines_of(buggy[file])), None)
        elif buggy[file] != fixed[file]:
            yield from _within(file, buggy[file], fixed[file])


def applied(buggy: Mapping[str, bytes], hunks: Iterable[Hunk]) -> dict[str, bytes | None]:
    """The files that the hunks change, with None for one that is removed."""
    files: dict[str, list[bytes] | None] = {}
    for hunk in sorted(hunks, key=lambda hunk: -hunk.start):
        lines = files.get(hunk.file)
        lines = lines_of(buggy.get(hunk.file, b"")) if lines is None else lines
        lines[hunk.start : hunk.end] = hunk.lines or ()
        files[hunk.file] = None if hunk.lines is None else lines
    return {file: None if lines is None else b"".join(lines) for file, lines in files.items()}


def is_in(hunk: Hunk, functions: Sequence[str]) -> bool:
    """Whether it is in one of these functions or classes, or outside all, as an import is."""
    return not hunk.function or any(f".{name}." in f".{hunk.function}." for name in functions)


def _within(file: str, old: bytes, new: bytes) -> Iterator[Hunk]:
    was, now = lines_of(old), lines_of(new)
    before, after = outline(file, old), outline(file, new)
    # A release that changes only a file's line ends has not changed every line.
    a, b = ([line.replace(b"\r\n", b"\n") for line in lines] for lines in (was, now))
    for tag, i, i_end, j, j_end in SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
        if tag != "equal":
            names = [enclosing(before, n + 1) for n in range(i, i_end) if was[n].strip()]
            names += [enclosing(after, n + 1) for n in range(j, j_end) if now[n].strip()]
            yield Hunk(file, i, i_end, tuple(now[j:j_end]), next(iter(names), ""))
