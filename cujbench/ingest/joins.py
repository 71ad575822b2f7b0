"""Joining requests to traces: by trace context, or else by time and route."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from cujbench.snapshot.tables import Request, Span

# How far a span may start outside its request, because no two clocks quite agree.
TOLERANCE_S = 1.0
_NEAREST = 16
_PATH_KEYS = ("url.path", "http.target", "http.path", "url.full", "http.url", "http.route")
_PATH = re.compile(r"(?:\w+://[^/]*)?(/[^?#\s]*)")
_NAME = re.compile(r"(?:HTTP )?(?:([A-Za-z]+) )?(/\S*)$")
_PARAMETER = re.compile(r"\{.*\}|<.*>|\[.*\]|:.+|\*")


class _Served(NamedTuple):
    """A span that may have answered a request."""

    start: float
    end: float
    trace_id: str
    span_id: str
    method: str
    status: int


@dataclass(frozen=True)
class Joins:
    """The requests, and by entry number the service at which each joined one came in."""

    requests: list[Request]
    services: dict[int, str] = field(default_factory=dict)
    by_context: int = 0
    inferred: int = 0


def join(requests: Sequence[Request], spans: Iterable[Span]) -> Joins:
    """A request without trace context gets the trace of the span that fits it best, if any does."""
    claimed = {(r.trace_id, r.path) for r in requests if r.trace_id}
    wanted = {trace_id for trace_id, _ in claimed}
    paths = {request.path for request in requests}
    matching = lru_cache(maxsize=10_000)(lambda route: _paths_matching(route, paths))
    found: set[str] = set()
    served: defaultdict[str, list[_Served]] = defaultdict(list)
    # Of the spans of one trace that fit a path, the first to start is the way in.
    entrances: dict[tuple[str | None, str], tuple[float, str]] = {}
    for span in spans:
        if span.trace_id in wanted:
            found.add(span.trace_id)
        if span.kind == "server" or span.frontend or not span.parent_span_id:
            method, route = _endpoint(span)
            start = span.ts.timestamp()
            for path in matching(route):
                end, status = start + span.duration_ms / 1000, span.http_status or 0
                served[path].append(
                    _Served(start, end, span.trace_id, span.span_id, method, status)
                )
                if not span.frontend:
                    key, entrance = (span.trace_id, path), (start, span.service)
                    entrances[key] = min(entrance, entrances.get(key, entrance))

    joined, inferred = list(requests), 0
    for _, index, fit in _fits(requests, served):
        request = joined[index]
        if not request.trace_id and (fit.trace_id, request.path) not in claimed:
            claimed.add((fit.trace_id, request.path))
            inferred += 1
            joined[index] = replace(
                request, trace_id=fit.trace_id, span_id=fit.span_id, trace_join="inferred"
            )
    services = {
        r.entry: entrances[r.trace_id, r.path][1]
        for r in joined
        if (r.trace_id, r.path) in entrances
    }
    return Joins(joined, services, sum(r.trace_id in found for r in requests), inferred)


def _fits(
    requests: Sequence[Request], served: dict[str, list[_Served]]
) -> list[tuple[float, int, _Served]]:
    """Each possible pair of a request, by its index, and a span: the closest in time first."""
    for candidates in served.values():
        candidates.sort()
    fits = []
    for index, request in enumerate(requests):
        start = request.ts.timestamp()
        end = start + (request.duration_ms or 0) / 1000
        candidates = [] if request.trace_id else served.get(request.path, [])
        middle = bisect_left(candidates, start, key=lambda span: span.start)
        for span in candidates[max(middle - _NEAREST, 0) : middle + _NEAREST]:
            if (
                start - TOLERANCE_S <= span.start <= end + TOLERANCE_S
                and span.method in ("", request.method)
                and (span.status in (0, request.status) or request.status in (0, 502, 504))
            ):
                fits.append((abs(span.start - start) + abs(span.end - end), index, span))
    return sorted(fits)


def _endpoint(span: Span) -> tuple[str, str]:
    """The span's HTTP method and its path or route template. Either may be empty."""
    attributes, named = span.attributes, _NAME.match(span.name)
    method = attributes.get("http.request.method") or attributes.get("http.method")
    method = str(method or (named and named[1]) or "").upper()
    for key in _PATH_KEYS:
        if path := _PATH.match(str(attributes.get(key, ""))):
            return method, path[1]
    return method, named[2] if named else ""


def _paths_matching(route: str, paths: set[str]) -> list[str]:
    segments = route.split("/")
    if not any(map(_PARAMETER.fullmatch, segments)):
        return [route] if route and route in paths else []
    pattern = "/".join("[^/]+" if _PARAMETER.fullmatch(s) else re.escape(s) for s in segments)
    return list(filter(re.compile(pattern).fullmatch, paths))
