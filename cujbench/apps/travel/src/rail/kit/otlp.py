"""Sends spans, log records and request timings to the collector, as OTLP/JSON."""

import json
import os
import threading
import time
from bisect import bisect_left
from collections.abc import Mapping
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from queue import SimpleQueue
from typing import Any
from urllib.parse import urlsplit

from .config import SERVICE

Json = dict[str, Any]
EVERY_S = 2
BOUNDS_S = (0.025, 0.1, 0.5, 2.5)
DELTA = 1

spans: SimpleQueue[Json] = SimpleQueue()
records: SimpleQueue[Json] = SimpleQueue()
timings: SimpleQueue[tuple[Json, float]] = SimpleQueue()


def pairs(attributes: Mapping[str, object]) -> list[Json]:
    return [
        {"key": key, "value": {"intValue" if type(value) is int else "stringValue": str(value)}}
        for key, value in attributes.items()
    ]


def export_until(stop: threading.Event) -> None:
    """Export at intervals, and once more when told to stop."""
    since, last = time.time_ns(), False
    while not last:
        last = stop.wait(EVERY_S)
        now = time.time_ns()
        _post("traces", "Spans", "spans", _drain(spans))
        _post("logs", "Logs", "logRecords", _drain(records))
        _post("metrics", "Metrics", "metrics", _histogram(since, now))
        since = now


def _drain(queue: SimpleQueue[Any]) -> list[Any]:
    return [queue.get() for _ in range(queue.qsize())]


def _histogram(start: int, end: int) -> list[Json]:
    series: dict[tuple[tuple[str, object], ...], list[float]] = {}
    for labels, seconds in _drain(timings):
        series.setdefault(tuple(labels.items()), []).append(seconds)
    points = []
    for labels, values in series.items():
        buckets = [bisect_left(BOUNDS_S, value) for value in values]
        points.append(
            {
                "attributes": pairs(dict(labels)),
                "startTimeUnixNano": str(start),
                "timeUnixNano": str(end),
                "count": len(values),
                "sum": round(sum(values), 4),
                "explicitBounds": BOUNDS_S,
                "bucketCounts": [buckets.count(n) for n in range(len(BOUNDS_S) + 1)],
            }
        )
    histogram = {"aggregationTemporality": DELTA, "dataPoints": points}
    metric = {"name": "http.server.request.duration", "unit": "s", "histogram": histogram}
    return [metric] if points else []


def _post(signal: str, kind: str, field: str, items: list[Json]) -> None:
    if not items:
        return
    resource = {
        "service.name": SERVICE,
        "service.version": os.environ["RELEASE"],
        "telemetry.sdk.language": "python",
    }
    scopes = [{"scope": {"name": "rail.kit"}, field: items}]
    batch = {"resource": {"attributes": pairs(resource)}, f"scope{kind}": scopes}
    body = json.dumps({f"resource{kind}": [batch]}).encode()
    collector = urlsplit(os.environ["OTEL_EXPORTER_OTLP_ENDPOINT"]).netloc
    # A collector that is down must not take the service with it.
    with suppress(OSError, HTTPException), closing(HTTPConnection(collector, timeout=10)) as link:
        link.request("POST", f"/v1/{signal}", body, {"Content-Type": "application/json"})
        link.getresponse().read()
