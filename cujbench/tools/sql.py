"""The tool for SQL over the snapshot's tables."""

import threading
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

import duckdb
from pydantic import Field

from cujbench.snapshot import Snapshot
from cujbench.snapshot.database import Row, rows_of
from cujbench.snapshot.tables import TABLES
from cujbench.tools import sql_guard
from cujbench.tools.paging import MAX_RESULT_BYTES, Offset, absent, encode, page, plain
from cujbench.tools.registry import Result, ToolError, tool

MAX_SECONDS = 10
MAX_ROWS = 100_000

_SCHEMA = " ".join(f"{t.name}(id, {', '.join(t.columns)})" for t in TABLES.values())


@tool("full")
def query_sql(
    snapshot: Snapshot,
    query: Annotated[str, Field(max_length=20_000, description=f"One SELECT over: {_SCHEMA}")],
    offset: Offset = 0,
) -> Result:
    """Run one DuckDB SELECT over the evidence tables. Times are UTC. Attributes and headers are
    JSON: (attributes->>'http.route'). Select id to be able to cite a row."""
    if not snapshot.tables:
        return absent("tables")
    kept: list[Row] = []
    total = size = 0
    for total, row in enumerate(islice(select(snapshot, query), MAX_ROWS + 1), 1):
        if total > offset and size <= MAX_RESULT_BYTES:
            kept.append(row)
            size += len(encode(plain(row)))
    if total > MAX_ROWS:
        raise ToolError(f"The query gives over {MAX_ROWS:,} rows. Add a LIMIT, or aggregate.", 413)
    return page("rows", kept, offset, total=total)


def select(snapshot: Snapshot, query: str) -> Iterator[Row]:
    """The rows of an untrusted query. Raises ToolError if it is refused, wrong or too costly."""
    try:
        sql_guard.check(snapshot, query)
        with snapshot.database.connection.cursor() as cursor:
            timer = threading.Timer(MAX_SECONDS, cursor.interrupt)
            timer.daemon = True
            timer.start()
            try:
                yield from rows_of(cursor.execute(query))
            finally:
                timer.cancel()
    except duckdb.InterruptException:
        raise ToolError(f"The query took over {MAX_SECONDS} seconds. Ask for less.", 408) from None
    except duckdb.OutOfMemoryException:
        raise ToolError("The query needs too much memory. Ask for less.", 413) from None
    except RecursionError:
        raise ToolError("The query is nested too deeply.") from None
    except (duckdb.Error, OverflowError, ValueError) as error:
        raise ToolError(str(error)) from None
