"""Joining requests to traces: by trace context, or else by time and route."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, compress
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
    routes = _Routes({request.path for request in requests})
    found: set[str] = set()
    # Kept by route and not by path, because one template may fit thousands of paths.
    served: defaultdict[str, list[_Served]] = defaultdict(list)
    entrances: defaultdict[str | None, list[tuple[float, str, str]]] = defaultdict(list)
    for span in spans:
        if span.trace_id in wanted:
            found.add(span.trace_id)
        if span.kind == "server" or span.frontend or not span.parent_span_id:
            method, route = _endpoint(span)
            if routes.paths(route):
                start = span.ts.timestamp()
                end, status = start + span.duration_ms / 1000, span.http_status or 0
                served[route].append(
                    _Served(start, end, span.trace_id, span.span_id, method, status)
                )
                if not span.frontend:
                    entrances[span.trace_id].append((start, span.service, route))

    fitting: defaultdict[str, dict[str, list[_Served]]] = defaultdict(dict)
    for route, candidates in served.items():
        candidates.sort()
        for path in routes.paths(route):
            fitting[path][route] = candidates
    joined, inferred = list(requests), 0
    for _, index, fit in sorted(_fits(requests, fitting)):
        request = joined[index]
        if not request.trace_id and (fit.trace_id, request.path) not in claimed:
            claimed.add((fit.trace_id, request.path))
            inferred += 1
            joined[index] = replace(
                request, trace_id=fit.trace_id, span_id=fit.span_id, trace_join="inferred"
            )
    # Of the spans of one trace that fit a route, the first to start is the way in.
    first: dict[tuple[str | None, str], tuple[float, str]] = {}
    for trace_id in {request.trace_id for request in joined}:
        for start, service, route in sorted(entrances.get(trace_id, ())):
            first.setdefault((trace_id, route), (start, service))
    services = {}
    for request in joined:
        keys = ((request.trace_id, route) for route in fitting[request.path])
        if ways_in := [first[key] for key in keys if key in first]:
            services[request.entry] = min(ways_in)[1]
    return Joins(joined, services, sum(r.trace_id in found for r in requests), inferred)


def _fits(
    requests: Sequence[Request], fitting: Mapping[str, Mapping[str, list[_Served]]]
) -> Iterator[tuple[float, int, _Served]]:
    """Each possible pair of a request, by its index, and a span, after how far apart they are."""
    for index, request in enumerate(requests):
        if request.trace_id:
            continue
        start = request.ts.timestamp()
        end = start + (request.duration_ms or 0) / 1000
        near = (_nearest(spans, start) for spans in fitting.get(request.path, {}).values())
        for span in _nearest(sorted(chain.from_iterable(near)), start):
            if (
                start - TOLERANCE_S <= span.start <= end + TOLERANCE_S
                and span.method in ("", request.method)
                and (span.status in (0, request.status) or request.status in (0, 502, 504))
            ):
                yield abs(span.start - start) + abs(span.end - end), index, span


def _nearest(spans: list[_Served], start: float) -> list[_Served]:
    middle = bisect_left(spans, start, key=lambda span: span.start)
    return spans[max(middle - _NEAREST, 0) : middle + _NEAREST]


def _endpoint(span: Span) -> tuple[str, str]:
    """The span's HTTP method and its path or route template. Either may be empty."""
    attributes, named = span.attributes, _NAME.match(span.name)
    method = attributes.get("http.request.method") or attributes.get("http.method")
    method = str(method or (named and named[1]) or "").upper()
    for key in _PATH_KEYS:
        if path := _PATH.match(str(attributes.get(key, ""))):
            return method, path[1]
    return method, named[2] if named else ""


class _Routes:
    """Finds the paths that a route or a route template fits, without trying each one."""

    def __init__(self, paths: set[str]) -> None:
        self._paths = paths
        # For each pattern of parameters among the segments, the paths by their other segments.
        self._indexes: dict[tuple[bool, ...], dict[tuple[str, ...], list[str]]] = {}
        self.paths = lru_cache(maxsize=10_000)(self._fitted_by)

    def _fitted_by(self, route: str) -> list[str]:
        segments = route.split("/")
        parameters = tuple(bool(_PARAMETER.fullmatch(segment)) for segment in segments)
        if not any(parameters):
            return [route] if route and route in self._paths else []
        fixed = [not parameter for parameter in parameters]
        if parameters not in self._indexes:
            index = self._indexes[parameters] = {}
            for path in self._paths:
                parts = path.split("/")
                if len(parts) == len(segments) and all(compress(parts, parameters)):
                    index.setdefault(tuple(compress(parts, fixed)), []).append(path)
        return self._indexes[parameters].get(tuple(compress(segments, fixed)), [])
