"""A small document in each format of evidence, with every part that its reader looks at."""

import json

from tests.incident import START, TRACE, entry
from tests.ingest.samples import NANOS, attributes, export, har, lines, png, span, zipped

MICROS = NANOS // 1000
ONE, TWO = f"{1:016x}", f"{2:016x}"


def _har():
    document = har(entry(0, "/api/orders?id=7", 503, headers=[("traceparent", TRACEPARENT)]))
    [item] = document["log"]["entries"]
    item["request"] |= {
        "cookies": [{"name": "sid", "value": "planted"}],
        "queryString": [{"name": "id", "value": "7"}],
        "postData": {"mimeType": "text/plain", "text": "a", "params": [{"name": "a"}]},
    }
    item["response"]["headers"] = [{"name": "Content-Length", "value": "2"}]
    item["response"]["content"] |= {"text": "e30=", "encoding": "base64"}
    page = {"id": "page_1", "startedDateTime": START.isoformat(), "pageTimings": {"onLoad": 5}}
    document["log"]["pages"] = [page]
    return document


def _metrics():
    points = {
        "sum": {"asInt": "4", "startTimeUnixNano": str(NANOS)},
        "histogram": {"count": "3", "sum": 9, "explicitBounds": [5], "bucketCounts": ["2", "1"]},
        "exponentialHistogram": {"count": "1", "scale": 2, "positive": {"bucketCounts": ["1"]}},
        "summary": {"count": "2", "quantileValues": [{"quantile": 0.5, "value": 1}]},
    }
    return [
        {"name": kind, "unit": "ms", kind: {"dataPoints": [point | {"timeUnixNano": str(NANOS)}]}}
        for kind, point in points.items()
    ]


def _tags(**values):
    kinds = {str: "string", int: "int64", bool: "bool"}
    return [
        {"key": key.replace("__", "."), "type": kinds[type(value)], "value": value}
        for key, value in values.items()
    ]


TRACEPARENT = f"00-{TRACE}-{ONE}-01"
_OTLP_SPAN = span(
    number=2,
    parentSpanId=ONE,
    tags={"http.response.status_code": 503, "url.path": "/api/orders"},
    status={"code": 2, "message": "locked"},
    events=[{"name": "retry", "timeUnixNano": str(NANOS), "attributes": attributes({"n": 1.5})}],
    links=[{"traceId": TRACE, "spanId": ONE}],
)
_OTLP_LOG = {
    "timeUnixNano": str(NANOS),
    "severityText": "error",
    "body": {"stringValue": "locked"},
    "traceId": TRACE,
    "attributes": [{"key": "ids", "value": {"arrayValue": {"values": [{"intValue": "1"}]}}}],
}
_JAEGER_SPAN = {
    "traceID": TRACE,
    "spanID": TWO,
    "operationName": "GET /api/orders",
    "references": [{"refType": "CHILD_OF", "traceID": TRACE, "spanID": ONE}],
    "startTime": MICROS,
    "duration": 20_000,
    "tags": _tags(
        span__kind="server", error=True, http__status_code=503, otel__status_description="locked"
    ),
    "logs": [{"timestamp": MICROS, "fields": _tags(event="retry")}],
    "processID": "p1",
}
_ZIPKIN_SPAN = {
    "traceId": TRACE,
    "id": TWO,
    "parentId": ONE,
    "name": "GET /api/orders",
    "kind": "SERVER",
    "timestamp": MICROS,
    "duration": 20_000,
    "localEndpoint": {"serviceName": "orders"},
    "remoteEndpoint": {"serviceName": "web"},
    "annotations": [{"timestamp": MICROS, "value": "retry"}],
    "tags": {"error": "locked", "http.status_code": "503"},
}
_PROCESSES = {"p1": {"serviceName": "orders", "tags": _tags(host="a")}}
_LOG = {"time": START.isoformat(), "level": "error", "msg": "locked é", "service": "orders"}

_PAGE = [
    "HTML",
    {},
    ["INPUT", {"name": "q", "type": "text", "__playwright_value_": "mug"}],
    ["P", {"class": "note"}, "Try again"],
]
_FRAME = {"isMainFrame": True, "frameId": "f", "pageId": "p", "frameUrl": "https://desk.test/"}
_CALL = {"type": "before", "class": "Frame", "pageId": "p"}
_EXPECTED = {"selector": "p", "expression": "to.have.text", "expectedText": [{"string": "Hi"}]}
_THROWN = {"error": {"error": {"name": "Error", "message": "no", "stack": "at load"}}}
_CONTEXT = {"type": "context-options", "version": 8, "wallTime": NANOS / 1e6, "monotonicTime": 9}
_TRACE_MEMBERS = {
    "trace.trace": [
        _CONTEXT | {"title": "desk opens"},
        _CALL | {"callId": "1", "startTime": 10, "method": "fill", "params": {"value": "cup"}},
        {"type": "frame-snapshot", "snapshot": _FRAME | {"callId": "1", "html": _PAGE}},
        {"type": "after", "callId": "1", "endTime": 20},
        _CALL | {"callId": "2", "startTime": 30, "method": "expect", "params": _EXPECTED},
        {"type": "log", "callId": "2", "time": 31, "message": "waiting"},
        {"type": "screencast-frame", "pageId": "p", "sha1": "shot", "timestamp": 32},
        {"type": "console", "time": 33, "messageType": "error", "text": "503"}
        | {"location": {"url": "https://desk.test/app.js", "lineNumber": 4}},
        {"type": "event", "method": "pageError", "time": 34, "params": _THROWN},
        {"type": "frame-snapshot", "snapshot": _FRAME | {"callId": "2", "html": [[1, 3]]}},
        {"type": "after", "callId": "2", "endTime": 40, "error": {"message": "Timeout"}},
    ],
    "trace.network": [{"type": "resource-snapshot", "snapshot": har()["log"]["entries"][0]}],
}

DOCUMENTS = {
    "session.har": _har(),
    "spans.json": export(_OTLP_SPAN),
    "logs.json": export(_OTLP_LOG, signal="Logs"),
    "metrics.json": export(*_metrics(), signal="Metrics"),
    "jaeger.json": {"data": [{"traceID": TRACE, "spans": [_JAEGER_SPAN], "processes": _PROCESSES}]},
    "zipkin.json": [_ZIPKIN_SPAN],
    "orders.log": [_LOG, _LOG | {"trace_id": TRACE, "span_id": TWO, "user": {"id": 7}}],
    "trace.zip": _TRACE_MEMBERS,
}


def written(name, document):
    """The bytes of the file, whatever damage the document has."""

    def one_to_a_line(items):
        return lines(*items if isinstance(items, list) else [items]).encode()

    if name.endswith(".zip") and isinstance(document, dict):
        members = {member: one_to_a_line(events) for member, events in document.items()}
        return zipped(members | {"resources/shot": png()})
    return one_to_a_line(document) if name.endswith(".log") else json.dumps(document).encode()
