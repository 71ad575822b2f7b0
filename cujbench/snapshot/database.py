"""A snapshot's tables in an in-memory DuckDB that answers the same way everywhere."""

import json
import tempfile
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import duckdb

Row = dict[str, Any]

# With more threads, the order of groups and the rounding of sums vary between runs.
_CONFIG: dict[str, Any] = {
    "threads": 1,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
}


class Database:
    """Tables loaded from Parquet. Raises ValueError if one is not Parquet."""

    def __init__(self, parquet: Mapping[str, bytes]) -> None:
        self.connection = duckdb.connect(config=_CONFIG)
        self.connection.execute("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'")
        with tempfile.TemporaryDirectory() as scratch:
            for table, data in parquet.items():
                file = Path(scratch, f"{table}.parquet")
                file.write_bytes(data)
                try:
                    self.connection.read_parquet(str(file)).create(table)
                except duckdb.Error:
                    raise ValueError(f"its table {table} is not valid Parquet") from None

    def query(self, sql: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        bound = {name: _naive(value) for name, value in (parameters or {}).items()}
        with self.connection.cursor() as cursor:
            cursor.execute(sql, bound)
            columns = [(column[0], str(column[1])) for column in cursor.description]
            rows = cursor.fetchall()
        return [
            {name: _decode(value, kind) for (name, kind), value in zip(columns, row, strict=True)}
            for row in rows
        ]

    def close(self) -> None:
        self.connection.close()


def _naive(value: Any) -> Any:
    """Columns hold UTC without a zone."""
    return value.astimezone(UTC).replace(tzinfo=None) if isinstance(value, datetime) else value


def _decode(value: Any, sql_type: str) -> Any:
    if isinstance(value, datetime):
        return value.replace(tzinfo=UTC)
    return json.loads(value) if sql_type == "JSON" and value is not None else value
