"""From a stack trace to its innermost frame in the app's own code."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from cujbench.ingest.scripts import common_end
from cujbench.snapshot import Snapshot
from cujbench.snapshot.bodies import body_of
from cujbench.snapshot.manifest import SOURCE
from cujbench.tools.stacks import frames_of, is_library

# Python prints the first cause first. A group's members, and Java's causes, come last.
_PYTHON_CHAIN = re.compile(r"(?m)^(?:During handling of the above|The above exception was).*")
_WRAPPED = re.compile(r"(?m)^\s*(?:\+[-+]+ \d+ -+$|Caused by:)")
_GROUP_MARGIN = re.compile(r"(?m)^ *\| ")
_PLACES = [
    re.compile(pattern)
    for pattern in (
        r"(?P<function>[^\s@]*)@(?P<file>\w+://\S+?):(?P<line>\d+)(:\d+)?",  # Firefox, Safari
        r"(?P<function>.+?) in (?P<file>.+):line (?P<line>\d+)",  # .NET
        r"(?P<function>.+?) ?\((?P<file>.+?):(?P<line>\d+)(:\d+)?\)",  # V8, Java
        r"(?P<file>\S+)\((?P<line>\d+)\): *(?P<function>.*)",  # PHP
        r"(async )?(?P<file>.+?):(?P<line>\d+)(:\d+)?([ :]in (?P<function>.+))?",
    )
]
_NO_FILE = re.compile(r"<|node:|eval at ")
_WEB = ("http://", "https://")


@dataclass(frozen=True)
class Frame:
    """If the snapshot's source has the file, `file` is its path there and `text` is the line."""

    file: str
    line: int
    function: str = ""
    text: str | None = None

    @property
    def served(self) -> bool:
        return self.file.startswith(_WEB)


def frames_in(stack: str, source: Container[str] = ()) -> Iterator[Frame]:
    """Innermost first, from the first cause outwards, without those of known libraries.

    An installed package is no library if its file is among the paths of the `source`.
    """
    for chained in _PYTHON_CHAIN.split(_GROUP_MARGIN.sub("", stack)):
        for part in reversed(_WRAPPED.split(chained)):
            for text in frames_of(part)[0]:
                place = next(filter(None, (p.fullmatch(text) for p in _PLACES)), None)
                if not place:
                    continue
                file, line = place["file"].removeprefix("file://"), int(place["line"])
                own = not is_library(text.replace("\\", "/")) or _installed(file) in source
                if own and not _NO_FILE.match(file):
                    yield Frame(file, line, place["function"] or "")


def own_frame(snapshot: Snapshot, stack: str) -> Frame | None:
    """The innermost frame that is in the source, or else the innermost that is no library's."""
    frames = list(frames_in(stack, set(snapshot.files(SOURCE))))
    for frame in frames:
        if file := _source_file(snapshot, frame):
            lines = _lines(snapshot.read(SOURCE + file))
            if 0 < frame.line <= len(lines):
                return Frame(file, frame.line, frame.function, lines[frame.line - 1].strip())
    return next(iter(frames), None)


def _source_file(snapshot: Snapshot, frame: Frame) -> str | None:
    """The app ran in another folder than the source's, so the two paths only end alike."""
    path = unquote(urlsplit(frame.file).path) if frame.served else frame.file.replace("\\", "/")
    files = snapshot.files(SOURCE)
    if frame.served:
        # A build moves lines, so only the very text that the browser got will do.
        names = [file for file in files if _name(file) == (_name(path) or "index.html")]
        served = _served(snapshot, frame.file) if names else None
        return next((f for f in names if _lines(snapshot.read(SOURCE + f)) == served), None)
    if re.fullmatch(r"\w+\.(java|kt|scala)", path):
        path = "/".join([*frame.function.rpartition("/")[2].split(".")[:-2], path])
    # A name alone will do only at the top of the source, or of a folder such as /app.
    least = 1 if re.fullmatch(r"(/[^/]+/)?[^/]+", path) else 2
    endings = {file: common_end(file.split("/"), path.split("/")) for file in files}
    shared = {file: n for file, n in endings.items() if n >= (least if "/" in file else 1)}
    best = [file for file, n in shared.items() if n == max(shared.values())]
    # Of several that end alike, one that the path holds whole is the one.
    whole = [file for file in best if shared[file] == file.count("/") + 1]
    return (whole or best)[0] if len(whole or best) == 1 else None


def _installed(path: str) -> str:
    """Its path within the folder of installed packages. Empty if it is not in one."""
    return path.replace("\\", "/").partition("site-packages/")[2]


def _served(snapshot: Snapshot, url: str) -> list[str] | None:
    for entry in snapshot.har["log"]["entries"] if snapshot.har else ():
        if entry["request"]["url"] == url and (body := body_of(entry["response"]["content"])):
            return _lines(body)
    return None


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _lines(data: bytes) -> list[str]:
    return re.split(r"\r\n?|\n", data.decode("utf-8-sig", errors="replace"))
