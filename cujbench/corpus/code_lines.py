"""Causal lines that a team states, as `FILE:START-END` or `FILE:LINE`."""

import re

from cujbench.grading.labels import CausalBlock, EvidenceGroup
from cujbench.snapshot import Snapshot
from cujbench.tools import ToolError
from cujbench.tools.source.files import SOURCE_ID, File, clean_path, files_of, select
from cujbench.tools.source.outline import enclosing

# A word processor or spreadsheet may have made an en dash of the hyphen.
_RANGE = r":\s*([0-9]{1,9})(?:\s*[-\u2013]\s*([0-9]{1,9}))?"


def split_lines(text: str) -> list[str]:
    """The ranges in a list of them. A file's name may hold spaces, commas and colons."""
    marked = re.sub(rf"({_RANGE})[\s,;]+", r"\1\n", text)
    return [part.strip() for part in marked.split("\n") if part.strip()]


def stated_block(snapshot: Snapshot, text: str) -> CausalBlock:
    """Both ends are included in `text`. Raises ValueError unless the source has those lines."""
    if not (parts := re.fullmatch(rf"(.+?){_RANGE}", text)):
        raise ValueError(f"write lines as FILE:START-END or FILE:LINE, not {text!r}")
    file, first, last = _file(snapshot, parts[1]), int(parts[2]), int(parts[3] or parts[2])
    if last < first:
        raise ValueError(f"{text} ends before it starts")
    if first < 1 or last > file.lines:
        raise ValueError(f"{text} is not in the file, whose lines are 1 to {file.lines}")
    start = next((n for n, line in enumerate(_lines(file, first, last), first) if line), first)
    function = enclosing(file.symbols, start)
    return CausalBlock(file=file.path, start_line=first, end_line=last + 1, function=function)


def source_evidence(snapshot: Snapshot, block: CausalBlock) -> EvidenceGroup:
    """An agent has seen the block once a tool has returned its longest line."""
    file = files_of(snapshot)[block.file]
    longest = max(_lines(file, block.start_line, block.end_line - 1), key=len)
    return EvidenceGroup(ids=(file.id,), contains=(longest[:200],), note="The faulty code.")


def _lines(file: File, first: int, last: int) -> list[str]:
    return [line.strip() for line in (file.text or b"").decode().split("\n")[first - 1 : last]]


def _file(snapshot: Snapshot, path: str) -> File:
    files = {name: f for name, f in files_of(snapshot).items() if f.id.startswith(SOURCE_ID)}
    if not files:
        raise ValueError("the snapshot has no source to hold those lines: import it with --source")
    try:
        name = clean_path(path)
        alike = [known for known in files if known.casefold() == name.casefold()]
        if name in files or len(alike) == 1:
            return files[name if name in files else alike[0]]
        select(files, name)
    except ToolError as error:
        raise ValueError(str(error)) from None
    raise ValueError(f"{path!r} is not one file of the source")
