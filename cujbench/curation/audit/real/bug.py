"""What the audit keeps of a real bug's snapshot."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from cujbench.explain.frames import Frame, own_frame
from cujbench.grading.labels import CausalBlock, Label
from cujbench.snapshot import Snapshot
from cujbench.snapshot.manifest import SOURCE
from cujbench.tools import Block
from cujbench.tools.filters import after_onset
from cujbench.tools.source.files import files_of
from cujbench.tools.stacks import frames_of, stack_of

_CODE = re.compile(r"\.(py|[cm]?jsx?|tsx?|java|kt|go|rs|rb|php|cs|c|cc|cpp)$")


@dataclass(frozen=True)
class Bug:
    """`frames` has each stack trace's innermost frame within the source, oldest trace first.

    `largest` is the whole of the longest file of code. `digests` are those of the causal files.
    """

    label: Label
    frames: tuple[Frame, ...]
    largest: Block | None
    digests: dict[str, str | None]

    @property
    def blocks(self) -> list[CausalBlock]:
        return [block for cause in self.label.causes for block in cause.blocks]

    @property
    def stack_ends_in_cause(self) -> bool:
        return any(frame.file in self.digests for frame in self.frames)

    @property
    def release(self) -> str | None:
        """The buggy release by name. A fix that was given as a diff names none."""
        release = self.label.release
        if not (release and release.buggy):
            return None
        package = re.sub(r"[-_.]+", "-", release.package or self.label.app or "").lower()
        return f"{package} {release.buggy}".strip()


def read_bug(snapshot: Snapshot, label: Label) -> Bug:
    stacks = (stack for stack in dict.fromkeys(_texts(snapshot)) if frames_of(stack)[0])
    frames = (own_frame(snapshot, stack) for stack in stacks)
    code = (file for file in files_of(snapshot).values() if _CODE.search(file.path))
    largest = max((file for file in code if file.lines), key=lambda f: f.lines, default=None)
    causal = (block.file for cause in label.causes for block in cause.blocks)
    return Bug(
        label=label,
        frames=tuple(frame for frame in frames if frame and frame.text is not None),
        largest=Block(file=largest.path, start_line=1, end_line=largest.lines) if largest else None,
        digests={file: snapshot.manifest.members.get(SOURCE + file) for file in causal},
    )


def _texts(snapshot: Snapshot) -> Iterator[str]:
    """Whatever may be a stack trace: in the browser's console, then in spans, then in logs."""
    rows = {
        table: snapshot.query(f"FROM {table} WHERE {after_onset(snapshot)} ORDER BY ts, id")
        for table in ("console", "spans", "logs")
        if table in snapshot.tables
    }
    yield from (row["stack"] or row["text"] for row in rows.get("console", ()))
    for span in rows.get("spans", ()):
        yield from (stack_of(event.get("attributes") or {}, "") for event in span["events"])
    yield from (stack_of(log["attributes"], log["body"]) for log in rows.get("logs", ()))
