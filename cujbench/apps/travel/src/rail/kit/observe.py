"""Spans, and log lines that belong to them."""

import os
import re
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from . import otlp

KINDS = {"internal": 1, "server": 2, "client": 3}
LEVELS = {"INFO": 9, "WARN": 13, "ERROR": 17}
REPOSITORY = Path(__file__).parents[2]


@dataclass
class Span:
    trace_id: str
    attributes: dict[str, object]
    span_id: str = field(default_factory=lambda: os.urandom(8).hex())
    failure: str | None = None

    @property
    def traceparent(self) -> str:
        return f"00-{self.trace_id}-{self.span_id}-01"


_current: ContextVar[Span | None] = ContextVar("span", default=None)


@contextmanager
def span(
    name: str, kind: str, attributes: dict[str, object], traceparent: str = ""
) -> Iterator[Span]:
    outer = _current.get()
    remote = re.match(r"00-(\w{32})-(\w{16})", outer.traceparent if outer else traceparent)
    trace_id, parent_id = remote.groups() if remote else (os.urandom(16).hex(), "")
    this, started = Span(trace_id, attributes), time.time_ns()
    _current.set(this)
    try:
        yield this
    except Exception as error:
        this.failure, attributes["error.type"] = str(error), type(error).__name__
        raise
    finally:
        _current.set(outer)
        otlp.spans.put(
            {
                "traceId": trace_id,
                "spanId": this.span_id,
                "parentSpanId": parent_id,
                "name": name,
                "kind": KINDS[kind],
                "startTimeUnixNano": str(started),
                "endTimeUnixNano": str(time.time_ns()),
                "attributes": otlp.pairs(attributes),
                "status": {} if this.failure is None else {"code": 2, "message": this.failure},
            }
        )


def log(level: str, event: str, error: Exception | None = None, **fields: object) -> None:
    """One line, as `event key=value ...`."""
    if error:
        fields["cause"] = f"{type(error).__name__}: {error}"
    line = " ".join([event, *(f"{key}={value}" for key, value in fields.items())])
    inside = _current.get()
    otlp.records.put(
        {
            "timeUnixNano": str(time.time_ns()),
            "severityText": level,
            "severityNumber": LEVELS[level],
            "body": {"stringValue": line},
            "attributes": otlp.pairs(_exception(error) if error else {}),
            **({"traceId": inside.trace_id, "spanId": inside.span_id} if inside else {}),
        }
    )


def _exception(error: Exception) -> dict[str, str]:
    frames = [
        f'  File "{Path(frame.filename).relative_to(REPOSITORY)}", line {frame.lineno}, '
        f"in {frame.name}"
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).is_relative_to(REPOSITORY)
    ]
    return {
        "exception.type": type(error).__name__,
        "exception.message": str(error),
        "exception.stacktrace": "\n".join(frames),
    }
