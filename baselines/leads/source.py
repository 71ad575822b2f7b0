"""From a stack frame, a route or a text to its place in the source, through the tools."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

from baselines.leads.evidence import Row, ask
from baselines.ranking import words
from cujbench.episode import Episode

_FILES_TRIED = 12
_HANDLER = re.compile(r"""["']\s*,\s*(?:\d+\t)?\s*([A-Za-z_][\w.()]+)""")
_UNCALLED = re.compile(r"\b[A-Za-z_]\w*\b(?!\()")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_PARAMETER = re.compile(r"\(\?P?<.*?\)+|<[^>]*>|\{[^}]*\}|:\w+|\\.")
_DEFINES = r"\b(class|def|fn|func|function)\s+"
_NOT_CODE = "*.html,*.css,*.md,*.rst,*.txt,*.json,*.svg,*.po,*.min.js,tests,test"


@dataclass(frozen=True)
class Place:
    """A line of a file, which is given by its id, and the definition around it."""

    id: str
    line: int
    function: str = ""


def own_frames(episode: Episode, frames: Iterable[tuple[str, int]]) -> Iterator[Place]:
    """The frames that are in the source, each once. Files are looked up as they are reached."""
    files: dict[str, Row] = {}
    for written, line in dict.fromkeys(frames):
        if written not in files and len(files) < _FILES_TRIED:
            files[written] = _file(episode, written)
        if 0 < line <= (file := files.get(written, {})).get("lines", 0):
            outline = ask(episode, "list_source", path=file["id"]).get("outline", [])
            around = [s["name"] for s in outline if s["start_line"] <= line <= s["end_line"]]
            yield Place(file["id"], line, around[-1] if around else "")


def _file(episode: Episode, written: str) -> Row:
    """The app ran in another folder, or was served from one, so the paths only end alike."""
    served = "://" in written
    path = urlsplit(written).path if served else written
    listed = ask(episode, "list_source", path=f"*{'/'.join(path.split('/')[-2:])}")
    alike = [f for f in listed.get("entries", []) if served or f"/{path}".endswith(f"/{f['path']}")]
    longest: Row = max(alike, key=lambda file: len(file["path"]), default={})
    return longest


def view_of(episode: Episode, route: str) -> Place | None:
    """What serves the route: the function that its declaration decorates, or names next."""
    if not (hit := _declaration(episode, route)):
        return None
    if hit["text"].startswith("@"):
        return _place(hit)
    lines = {"start_line": hit["line"], "end_line": hit["line"] + 1}
    text = ask(episode, "read_source", path=hit["id"], **lines).get("text", "")
    handler = _HANDLER.search(text)
    # In `wrap(views.Search.as_handler())`, the view is the last name that is not called.
    for name in _UNCALLED.findall(handler[1])[-1:] if handler else ():
        query = rf"{_DEFINES}{name}\b"
        found = ask(episode, "search_source", query=query, regex=True, case_sensitive=True)
        if view := _likest(found.get("hits", []), f"{hit['id']} {text} {route}"):
            return _place(view)
    return None


def _declaration(episode: Episode, route: str) -> Row | None:
    """The line that has most of the route's end in quotes. Its start may be declared elsewhere."""
    if not (parts := _fixed_parts(route)):
        return None
    query = rf"""["']([^"' ]*[/^])?{re.escape(parts[-1])}(/[^"' ]*|\$)?["']\s*[,)]"""
    found = ask(episode, "search_source", query=query, regex=True, exclude=_NOT_CODE)
    by_length: dict[int, list[Row]] = {}
    for hit in found.get("hits", []):
        for quoted in _QUOTED.findall(hit["text"]):
            if "/" in quoted and (own := _fixed_parts(quoted)) and own == parts[-len(own) :]:
                by_length.setdefault(len(own), []).append(hit)
    return _likest(by_length[max(by_length)], route) if by_length else None


def _fixed_parts(route: str) -> list[str]:
    return re.findall(r"[A-Za-z][\w-]+", _PARAMETER.sub("/", route))


def places_of(episode: Episode, text: str) -> list[Place]:
    """The lines that hold a text of the page, unless they are too many to tell anything."""
    found = ask(episode, "search_source", query=text, case_sensitive=True)
    hits = found.get("hits", []) if found.get("total", 0) <= 5 else []
    return list(map(_place, hits))


def _place(hit: Row) -> Place:
    return Place(hit["id"], hit["line"], hit.get("function", ""))


def _likest(hits: list[Row], text: str) -> Row | None:
    """The hit whose path and line share most words with the text, and have fewest others."""
    wanted = set(words(text))

    def likeness(hit: Row) -> tuple[int, int]:
        own = set(words(f"{hit['id']} {hit['text']}"))
        return len(own & wanted), -len(own)

    return max(hits, key=likeness, default=None)
