"""The rows that lead from a failed step to an exception. What a diagnosis cites comes first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from cujbench.explain.frames import Frame, own_frame
from cujbench.snapshot import Snapshot
from cujbench.snapshot.database import Row
from cujbench.snapshot.tables import Json
from cujbench.tools.browser.network import FAILED
from cujbench.tools.stacks import frames_of, stack_of


@dataclass(frozen=True)
class Thrown:
    """An exception. `id` is the row that holds it. It is `by_time` if no trace id ties it in."""

    id: str
    where: str
    text: str
    frame: Frame | None
    by_time: bool = False


@dataclass(frozen=True)
class Leads:
    """`spans` go from the way into the backend down to where the trouble starts.

    `thrown` has at most one exception of the backend, and then one of the page.
    """

    step: Row | None
    request: Row | None
    spans: list[Row]
    thrown: list[Thrown]


def find_leads(snapshot: Snapshot, evidence: Sequence[str]) -> Leads:
    def cited(table: str, where: str = "true") -> list[Row]:
        rows = _rows(snapshot, table, f"id IN (SELECT unnest($ids)) AND {where}", ids=[*evidence])
        return sorted(rows, key=lambda row: evidence.index(row["id"]))

    step = _first(_rows(snapshot, "steps", "status = 'failed'"))
    messages, backend = cited("console", "level = 'error'"), cited("spans", "NOT frontend")
    traced = [*backend, *cited("logs", "trace_id NOTNULL")]
    request = _first(cited("requests"))
    if not (request or messages or traced) and (step or "steps" not in snapshot.tables):
        failed = f"{FAILED} AND coalesce(resource_type, '') NOT IN ('image', 'font')"
        request = _first(_rows(snapshot, "requests", f"{failed} AND path <> '/favicon.ico'")[::-1])
    trace_id = (request or _first(traced) or {}).get("trace_id")
    trace = _rows(snapshot, "spans", "trace_id = $id AND NOT frontend", id=trace_id)
    path = _path(trace, {span["id"] for span in backend}, request)
    if step and not messages:
        messages = _rows(snapshot, "console", "kind = 'pageerror'")[::-1]
    in_backend = [*_in_trace(snapshot, trace_id, trace, path), *_in_logs(snapshot, cited("logs"))]
    in_backend = in_backend or list(_at_the_time(snapshot, request, path))
    return Leads(step, request, path, _best(in_backend) + _best([*_in_page(snapshot, messages)]))


def _path(trace: list[Row], cited: set[str], request: Row | None) -> list[Row]:
    """Down to a cited span, or else to the deepest that failed, or else to the request's own."""
    by_id = {span["span_id"]: span for span in trace}

    def down_to(span: Row) -> list[Row]:
        path = {span["span_id"]: span}
        while (above := by_id.get(span["parent_span_id"])) and above["span_id"] not in path:
            span = path[above["span_id"]] = above
        return list(path.values())[::-1]

    # One click may send several requests in one trace.
    sent = request and request["span_id"]
    ways_in = [span for span in trace if sent and sent in (span["span_id"], span["parent_span_id"])]
    named = [down_to(span) for span in trace if span["id"] in cited]
    failed = [down_to(s) for s in trace if s["is_error"] or (s["http_status"] or 0) >= 400]
    failed = [path for path in failed if not ways_in or any(span in ways_in for span in path)]
    last_resort = list(map(down_to, (ways_in or trace)[:1]))
    return max(reversed(named or failed or last_resort), key=len, default=[])


def _in_trace(
    snapshot: Snapshot, trace_id: str | None, trace: list[Row], path: list[Row]
) -> Iterator[Thrown]:
    """From the end of the path upwards. If that end did not fail, then below it too."""
    logs = _rows(snapshot, "logs", "trace_id = $id", id=trace_id)
    near = {span["span_id"]: span for span in reversed(path)}
    if path and not path[-1]["is_error"]:
        below = {path[-1]["span_id"]}
        for span in trace:
            if span["parent_span_id"] in below:
                below.add(span["span_id"])
                near.setdefault(span["span_id"], span)
    for span_id, span in near.items():
        for event in reversed(span["events"]):
            if event.get("name") == "exception":
                yield _thrown(snapshot, span, event.get("attributes") or {})
        yield from _in_logs(snapshot, [log for log in logs if log["span_id"] == span_id])
    known = {span["span_id"] for span in trace}
    yield from _in_logs(snapshot, [log for log in logs if log["span_id"] not in known])


def _at_the_time(snapshot: Snapshot, request: Row | None, path: list[Row]) -> Iterator[Thrown]:
    """Errors that were logged with no trace id while a request was failing on the server."""
    if request and request["status"] >= 500:
        end = request["ts"] + timedelta(milliseconds=(request["duration_ms"] or 0) + 500)
        # Many logs state whole seconds.
        where = "trace_id IS NULL AND ts BETWEEN date_trunc('second', $start) AND $end"
        logs = _rows(snapshot, "logs", where, start=request["ts"], end=end)
        services = {span["service"] for span in path}
        own = [log for log in logs if not services or log["service"] in services]
        yield from _in_logs(snapshot, own[::-1], by_time=True)


def _in_logs(snapshot: Snapshot, logs: list[Row], by_time: bool = False) -> Iterator[Thrown]:
    for log in logs:
        if frames_of(stack_of(log["attributes"], log["body"]))[0]:
            yield _thrown(snapshot, log, log["attributes"], by_time)


def _in_page(snapshot: Snapshot, messages: list[Row]) -> Iterator[Thrown]:
    for message in messages:
        stack = message["stack"] or message["text"]
        frame = own_frame(snapshot, stack)
        if message["kind"] == "pageerror" and message["url"] and message["line"]:
            frame = frame or own_frame(snapshot, f"at {message['url']}:{message['line']}")
        if frame or message["kind"] == "pageerror":
            yield Thrown(message["id"], "the page", message["text"].partition("\n")[0], frame)


def _thrown(snapshot: Snapshot, row: Row, attributes: Json, by_time: bool = False) -> Thrown:
    stack = stack_of(attributes, row.get("body", ""))
    said = (attributes.get(f"exception.{part}") for part in ("type", "message"))
    text = ": ".join(str(part) for part in said if part) or frames_of(stack)[1] or stack
    text = text.strip().partition("\n")[0]
    return Thrown(row["id"], row["service"], text, own_frame(snapshot, stack), by_time)


def _best(found: list[Thrown]) -> list[Thrown]:
    """The nearest that names a line of the app, or else the nearest, or else none."""
    return ([thrown for thrown in found if thrown.frame] or found)[:1]


def _rows(snapshot: Snapshot, table: str, where: str, **parameters: object) -> list[Row]:
    if table not in snapshot.tables:
        return []
    return snapshot.query(f"FROM {table} WHERE {where} ORDER BY ts, id", parameters)


def _first(rows: list[Row]) -> Row | None:
    return rows[0] if rows else None
