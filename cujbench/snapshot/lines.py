"""Rows as JSON lines, the form in which they reach DuckDB."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar

Row = TypeVar("Row")


class EncodedRows(ABC, Generic[Row]):
    """Rows that are JSON lines already, so that a freeze need not build each one."""

    @abstractmethod
    def __iter__(self) -> Iterator[Row]: ...

    @abstractmethod
    def blocks(self) -> Iterator[bytes]:
        """Whole lines that DuckDB reads to the same values as those of `line_of`."""


def lines_of(rows: Iterable[Any], columns: Iterable[str]) -> Iterator[bytes]:
    """The rows as blocks of one or more lines."""
    if isinstance(rows, EncodedRows):
        return rows.blocks()
    return (line_of(row, columns) for row in rows)


def line_of(row: Any, columns: Iterable[str]) -> bytes:
    """Keys are sorted at every depth, so that equal rows give equal lines."""
    record = {name: getattr(row, name) for name in columns}
    try:
        line = _ENCODER.encode(record)
    except ValueError:
        line = _ENCODER.encode(_name_non_finite(record))
    return utf8(line) + b"\n"


def utf8(text: str) -> bytes:
    """JavaScript strings can hold half of a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace")


def _time(value: object) -> str:
    if not isinstance(value, datetime) or value.tzinfo is None:
        raise TypeError(f"a row holds {value!r}, which is neither JSON nor an aware datetime")
    return value.astimezone(UTC).replace(tzinfo=None).isoformat()


def _name_non_finite(value: Any) -> Any:
    """Telemetry may hold NaN or infinity, which JSON can carry only as a string."""
    if isinstance(value, dict):
        return {key: _name_non_finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_name_non_finite(item) for item in value]
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value


_ENCODER = json.JSONEncoder(
    sort_keys=True, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_time
)
