"""Rows kept on disk, so that telemetry larger than memory can be read more than once."""

import pickle
import tempfile
from collections.abc import Iterator
from dataclasses import fields
from operator import attrgetter
from typing import Any, Generic, TypeVar

Row = TypeVar("Row")
_BATCH = 2000


class Spool(Generic[Row]):
    """A list of dataclass rows that can only be appended to and iterated. Close it when done."""

    def __init__(self, row: type[Any]) -> None:
        self._row = row
        self._names = [field.name for field in fields(row)]
        self._values = attrgetter(*self._names)
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._sizes: list[int] = []
        self._recent: list[Row] = []

    def append(self, row: Row) -> None:
        self._recent.append(row)
        if len(self._recent) == _BATCH:
            self._file.seek(0, 2)
            self._sizes.append(self._file.write(pickle.dumps([*map(self._values, self._recent)])))
            self._recent = []

    def __len__(self) -> int:
        return len(self._sizes) * _BATCH + len(self._recent)

    def __iter__(self) -> Iterator[Row]:
        position = 0
        for size in self._sizes:
            self._file.seek(position)
            position += size
            for values in pickle.loads(self._file.read(size)):
                yield self._row(**dict(zip(self._names, values, strict=True)))
        yield from self._recent

    def close(self) -> None:
        self._file.close()
