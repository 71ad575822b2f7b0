"""The tool for backend logs."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from cujbench.snapshot import Snapshot
from cujbench.tools import filters
from cujbench.tools.filters import Where, after_onset, by_id, during, known_service, select_page
from cujbench.tools.paging import Offset, absent, clip, page, page_item
from cujbench.tools.registry import Result, any_case, tool

_SEVERITIES = ("TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL")
# Words with a digit in them are mostly ids, amounts and times.
PATTERN = r"regexp_replace(left(body, 400), '[\w-]*\d[\w-]*', '#', 'g')"


@tool("full")
def search_logs(
    snapshot: Snapshot,
    text: filters.Text = None,
    service: filters.Service = None,
    severity: Annotated[
        Literal["TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL"] | None,
        BeforeValidator(any_case(*_SEVERITIES)),
        Field(description="Only this severity and worse."),
    ] = None,
    trace_id: filters.TraceId = None,
    since: filters.Since = None,
    until: filters.Until = None,
    group: Annotated[bool, Field(description="Group the matches into patterns.")] = False,
    id: filters.Id = None,
    offset: Offset = 0,
) -> Result:
    """Backend logs. With no filter, the patterns of messages, worst and newest first, with their
    counts before and after the onset and the latest example. With a filter, the records in time
    order. One record gives its attributes and stack trace."""
    if "logs" not in snapshot.tables:
        return absent("backend logs")
    if id:
        return page_item(by_id(snapshot, "logs", id), offset)
    where = during(snapshot, since, until).also(
        {
            **filters.search(text, "body", "attributes"),
            "service = ?": known_service(snapshot, "logs", service),
            "list_contains(?, severity)": severity
            and list(_SEVERITIES[_SEVERITIES.index(severity) :]),
            "trace_id = lower(?)": trace_id,
        }
    )
    if group or not where:
        return _patterns(snapshot, where, offset)
    sql = f"SELECT id, ts, service, severity, body, trace_id FROM logs WHERE {where.sql}"
    rows, total = select_page(snapshot, sql, "ts, id", where, offset)
    listed = [row | {"body": clip(row["body"], 500)} for row in rows]
    return page("logs", listed, offset, total=total)


def _patterns(snapshot: Snapshot, where: Where, offset: int) -> Result:
    after = after_onset(snapshot)
    sql = f"""
        SELECT arg_max(id, rowid) AS id, service, severity, arg_max(body, rowid) AS example,
               count(*) FILTER (NOT {after}) AS before, count(*) FILTER ({after}) AS after
        FROM logs WHERE {where.sql} GROUP BY service, severity, {PATTERN}
    """
    worst = f"list_position({list(_SEVERITIES)}, severity) DESC NULLS LAST"
    rows, total = select_page(snapshot, sql, f"{worst}, before > 0, after DESC, id", where, offset)
    listed = [row | {"example": clip(row["example"], 300)} for row in rows]
    return page("patterns", listed, offset, filters.periods(snapshot), total)
