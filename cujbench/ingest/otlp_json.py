"""Parsing OTLP/JSON by its schema, which takes half the time of parsing it as any JSON.

The result is the document's dicts, less the fields that no row uses, and with each attribute of a
span or a log record as a `Pair`.
"""

import re
from typing import Any, TypedDict

import msgspec

from cujbench.snapshot.tables import Json

_START = re.compile(r'\{\s*"resource(Spans|Logs)"')


class Value(msgspec.Struct, gc=False, forbid_unknown_fields=True, rename="camel"):
    string_value: str | None = None
    int_value: str | int | None = None
    bool_value: bool | None = None
    double_value: Any = None
    array_value: Any = None
    kvlist_value: Any = None
    bytes_value: Any = None

    def others(self) -> Json:
        """The rarer kinds of value, as the JSON has them."""
        return {
            "doubleValue": self.double_value,
            "arrayValue": self.array_value,
            "kvlistValue": self.kvlist_value,
            "bytesValue": self.bytes_value,
        }


class Pair(msgspec.Struct, gc=False):
    key: str
    value: Value


class _Item(TypedDict, total=False):
    """A span or a log record."""

    traceId: Any
    spanId: Any
    parentSpanId: Any
    name: Any
    kind: Any
    startTimeUnixNano: Any
    endTimeUnixNano: Any
    attributes: list[Pair]
    status: Any
    events: Any
    links: Any
    timeUnixNano: Any
    observedTimeUnixNano: Any
    severityNumber: Any
    severityText: Any
    body: Any
    eventName: Any


class _Scope(TypedDict, total=False):
    spans: list[_Item]
    logRecords: list[_Item]


class _Group(TypedDict, total=False):
    resource: Any
    scopeSpans: list[_Scope]
    scopeLogs: list[_Scope]
    instrumentationLibrarySpans: list[_Scope]
    instrumentationLibraryLogs: list[_Scope]


class _Export(msgspec.Struct, forbid_unknown_fields=True, rename="camel"):
    resource_spans: list[_Group] = []
    resource_logs: list[_Group] = []


_DECODER = msgspec.json.Decoder(_Export)


def parse_export(text: str) -> Json | None:
    """None unless the text is one export of spans or logs, in strict JSON and in OTLP's shapes."""
    if not _START.match(text):
        return None
    try:
        export = _DECODER.decode(text)
    except msgspec.DecodeError:
        return None
    return {"resourceSpans": export.resource_spans, "resourceLogs": export.resource_logs}
