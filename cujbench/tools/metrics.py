"""The tool for metrics."""

from typing import Annotated

from pydantic import Field

from cujbench.snapshot import Snapshot
from cujbench.tools import filters
from cujbench.tools.filters import after_onset, by_id, during, known_service, periods, select_page
from cujbench.tools.paging import Offset, absent, page, page_item
from cujbench.tools.registry import Result, tool

# Every point with a `reading` that can be compared over time: a level as it is, a counter as a
# rate, and a distribution as the mean of what it gained. A count that fell means a restart.
READINGS = """
    SELECT *,
           CASE WHEN count IS NOT NULL THEN 'mean' WHEN monotonic THEN 'per second'
                ELSE 'level' END AS measure,
           CASE measure
                WHEN 'mean' THEN (sum - if(continues, last_sum, 0))
                                 / nullif(count - if(continues, last_count, 0), 0)
                WHEN 'per second' THEN (value - if(continues, last_value, 0))
                    / nullif(epoch(ts - if(continues, last_ts, coalesce(start_ts, last_ts))), 0)
                ELSE value END AS reading
    FROM (
        SELECT *, lag(ts) OVER series AS last_ts, lag(value) OVER series AS last_value,
               lag(count) OVER series AS last_count, lag(sum) OVER series AS last_sum,
               (cumulative OR type = 'summary')
               AND start_ts IS NOT DISTINCT FROM lag(start_ts) OVER series
               AND coalesce(count >= last_count, value >= last_value, false) AS continues
        FROM metrics
        WINDOW series AS (PARTITION BY service, name, attributes, resource ORDER BY ts, id)
    )
"""


@tool("full")
def get_metrics(
    snapshot: Snapshot,
    service: filters.Service = None,
    name: Annotated[str | None, Field(description="Part of a metric's name.")] = None,
    text: Annotated[str | None, Field(description="Text in a series' attributes.")] = None,
    points: Annotated[bool, Field(description="List the data points, not a summary.")] = False,
    since: filters.Since = None,
    until: filters.Until = None,
    id: filters.Id = None,
    offset: Offset = 0,
) -> Result:
    """Each metric series' average before and after the onset, most changed first; its id is the
    highest point after the onset. Counters are given per second, and histograms as the mean of
    their observations."""
    if "metrics" not in snapshot.tables:
        return absent("metrics")
    if id:
        return page_item(by_id(snapshot, "metrics", id), offset)
    where = during(snapshot, since, until).also(
        {
            "service = ?": known_service(snapshot, "metrics", service),
            filters.mentions("name"): name,
            filters.mentions("attributes"): text,
        }
    )
    series = "service, name, attributes, unit, measure"
    if points:
        sql = f"SELECT id, ts, {series}, {_rounded('reading')} AS reading FROM ({READINGS})"
        order = "service, name, attributes, ts, id"
        rows, total = select_page(snapshot, f"{sql} WHERE {where.sql}", order, where, offset)
        return page("points", rows, offset, total=total)

    after = after_onset(snapshot)
    sql = f"""
        SELECT first(id ORDER BY {after} DESC, reading DESC NULLS LAST, id) AS id, {series},
               {_rounded(f"avg(reading) FILTER (NOT {after})")} AS before,
               {_rounded(f"avg(reading) FILTER ({after})")} AS after,
               {_rounded(f"max(reading) FILTER ({after})")} AS peak_after
        FROM ({READINGS}) WHERE {where.sql} GROUP BY {series}
    """
    change = """abs(coalesce(after, 0) - coalesce(before, 0))
                / nullif(abs(coalesce(after, 0)) + abs(coalesce(before, 0)), 0)"""
    rows, total = select_page(snapshot, sql, f"{change} DESC NULLS LAST, id", where, offset)
    return page("series", rows, offset, periods(snapshot), total)


def _rounded(expression: str) -> str:
    """Five significant digits."""
    return f"printf('%.5g', {expression})::DOUBLE"
