"""The leads that a failed journey's evidence gives, read through the tools."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from cujbench.episode import Episode
from cujbench.tools.stacks import frames_of, stack_of

Row = dict[str, Any]

_TO_THE_APP = ("document", "xhr", "fetch")
_PLACE = re.compile(r"([^\s()@]+?\.\w+)(?:\?[^\s:]*)?:(\d+)")
# In a selector or an expectation: what is in quotes, or follows `text=`.
_PHRASE = re.compile(
    r""""([^"]{3,80})"|'([^']{3,80})'|text=([^'";>]{3,80}?)(?= to be | within |$)"""
)


@dataclass(frozen=True)
class Leads:
    """`frames` are paths and lines, innermost first. `expected` are the texts that were awaited.

    `route` is that of the request which failed, or else of the last one.
    """

    error: str = ""
    words: str = ""
    expected: tuple[str, ...] = ()
    route: str = ""
    frames: tuple[tuple[str, int], ...] = ()


def ask(episode: Episode, tool: str, **arguments: Any) -> Row:
    """The result, or nothing where the profile lacks the tool or the calls are spent."""
    offered = any(declared["name"] == tool for declared in episode.tools)
    return episode.call(tool, **arguments) if offered and episode.calls_left else {}


def read_leads(episode: Episode) -> Leads | None:
    """None if no step failed."""
    report = ask(episode, "get_cuj_report")
    steps = [step for step in report.get("steps", []) if step["status"] != "skipped"]
    if not (failed := next((step for step in steps if step["status"] == "failed"), None)):
        return None
    request = _request(episode, steps[: steps.index(failed) + 1])
    route = _route(episode, request) if request else ""
    # What follows "but" is the page's own text, most of which is in order.
    awaited = (failed.get("error") or "").partition(", but ")[0]
    expected = tuple("".join(groups) for groups in _PHRASE.findall(awaited))
    frames = _frames(episode, failed, request)
    return Leads(
        error=f"{failed['name']} {failed.get('error') or ''}",
        words="\n".join([" ".join([failed["name"], *expected, route]), report.get("journey", "")]),
        expected=expected,
        route=route,
        frames=tuple(place for frame in frames for place in _places(frame)),
    )


def _request(episode: Episode, steps: list[Row]) -> Row | None:
    """Of the last step that asked the app anything: what failed, is a page or changed something."""
    for step in reversed(steps[-3:]):
        listed = ask(episode, "get_network_requests", step=step["step"]).get("requests", [])
        asked: list[Row] = [row for row in listed if row.get("resource_type") in _TO_THE_APP]
        if asked:
            return max(asked, key=_suspicion)
    return None


def _suspicion(request: Row) -> tuple[bool, ...]:
    status, is_page = request.get("status", 0), request["resource_type"] == "document"
    return not 0 < status < 400, is_page, request["method"] != "GET", status < 300


def _route(episode: Episode, request: Row) -> str:
    """The name of its server span where that holds a route, and else its path."""
    trace = (
        ask(episode, "get_traces", trace_id=request["trace_id"]) if "trace_id" in request else {}
    )
    names = (span["name"] for span in trace.get("spans", []) if span.get("kind") == "server")
    named = next(names, "").removeprefix(request["method"]).strip()
    return named if "/" in named else str(urlsplit(request["url"]).path)


def _frames(episode: Episode, step: Row, request: Row | None) -> Iterator[str]:
    """Those of the last stack trace that was logged during the step, and then the page's."""
    logs = ask(episode, "search_logs", severity="ERROR", since=step.get("ts")).get("logs", [])
    if not logs and request and "trace_id" in request:
        logs = ask(episode, "search_logs", trace_id=request["trace_id"]).get("logs", [])
    for log in [log for log in logs if log.get("frames") or frames_of(log["body"])[0]][-1:]:
        whole = ask(episode, "search_logs", id=log["id"])
        stack = stack_of(whole.get("attributes", {}), whole.get("body", ""))
        yield from frames_of(stack)[0] or log.get("frames", [])
    if step.get("console_errors"):
        console = ask(episode, "get_browser_console", step=step["step"], level="error")
        for message in reversed(console.get("messages", [])):
            yield from message.get("frames", [])


def _places(frame: str) -> list[tuple[str, int]]:
    return [(path.replace("\\", "/"), int(line)) for path, line in _PLACE.findall(frame)[:1]]
