"""Rows kept on disk, so that telemetry larger than memory can be read more than once.

Each row is kept twice. Its JSON line is what a freeze takes, and can be searched at the speed of
a text. Its exact copy has what the line has lost: the order of keys, NaN, half a surrogate pair.
"""

import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any, Generic

import msgspec
from msgspec import json, msgpack

from cujbench.snapshot.lines import EncodedRows, Row, line_of

_BATCH_BYTES = 2**20

# Where in a block of lines to look: for each line that is wanted, an offset within it.
Places = Iterable[int]


@dataclass(frozen=True)
class _Batch:
    """Where a block of lines starts in the file, its size, and that of the copies after it."""

    start: int
    lines: int
    copies: int


class Spool(EncodedRows[Row]):
    """A list of dataclass rows that can only be appended to and iterated. Close it when done.

    A row holds JSON values and aware times, and must not be changed once it is appended.
    """

    def __init__(self, row: type[Any]) -> None:
        self._codec: _Codec[Row] = _Codec(row)
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._batches: list[_Batch] = []
        self._count = 0
        self._lines = bytearray()
        self._copies: list[bytes] = []

    def append(self, row: Row) -> None:
        line, copy = self._codec.encode(row)
        self._lines += line
        self._copies.append(copy)
        if len(self._lines) >= _BATCH_BYTES:
            self._flush()

    def __len__(self) -> int:
        return self._count + len(self._copies)

    def __iter__(self) -> Iterator[Row]:
        for batch in self._flush():
            yield from map(self._codec.decode, self._read_copies(batch))

    def blocks(self) -> Iterator[bytes]:
        return (self._read(batch.start, batch.lines) for batch in self._flush())

    def edited(
        self, find: Callable[[int, bytes], Places], edit: Callable[[Row], Row]
    ) -> "Edited[Row]":
        """These rows, lazily, with `edit` applied in order to those that `find` points out.

        `find` gets each block with its number. No other row is built to give the blocks.
        """
        return Edited(self, find, edit)

    def close(self) -> None:
        self._file.close()

    def _flush(self) -> list[_Batch]:
        if self._copies:
            start = self._file.seek(0, 2)
            sizes = self._file.write(self._lines), self._file.write(msgpack.encode(self._copies))
            self._batches.append(_Batch(start, *sizes))
            self._count += len(self._copies)
            self._lines, self._copies = bytearray(), []
        return self._batches

    def _read(self, start: int, size: int) -> bytes:
        self._file.seek(start)
        return self._file.read(size)

    def _read_copies(self, batch: _Batch) -> list[memoryview]:
        data = self._read(batch.start + batch.lines, batch.copies)
        return msgpack.decode(data, type=list[memoryview])


@dataclass(frozen=True)
class Edited(EncodedRows[Row]):
    """See `Spool.edited`."""

    spool: Spool[Row]
    find: Callable[[int, bytes], Places]
    edit: Callable[[Row], Row]

    def __iter__(self) -> Iterator[Row]:
        for batch, _, lines in self._found():
            rows = map(self.spool._codec.decode, self.spool._read_copies(batch))
            yield from (self.edit(row) if n in lines else row for n, row in enumerate(rows))

    def blocks(self) -> Iterator[bytes]:
        codec = self.spool._codec
        for batch, block, lines in self._found():
            copies = self.spool._read_copies(batch) if lines else []
            parts, done = [], 0
            for number, (start, end) in lines.items():
                row = codec.decode(copies[number])
                if (edited := self.edit(row)) is not row:
                    parts += [block[done:start], codec.encode(edited)[0]]
                    done = end
            yield b"".join([*parts, block[done:]])

    def _found(self) -> Iterator[tuple[_Batch, bytes, dict[int, tuple[int, int]]]]:
        """Each batch and its block, with the start and end of each wanted line by its number."""
        spool = self.spool
        for index, (batch, block) in enumerate(zip(spool._flush(), spool.blocks(), strict=True)):
            lines, number, end = {}, -1, 0
            for place in sorted(self.find(index, block)):
                if place >= end:
                    number += 1 + block.count(b"\n", end, place)
                    end = block.index(b"\n", place) + 1
                    lines[number] = block.rfind(b"\n", 0, place) + 1, end
            yield batch, block, lines


class _Codec(Generic[Row]):
    """msgspec encodes every row that it can hold faithfully, and the standard library the rest."""

    def __init__(self, row: type[Any]) -> None:
        self._row = row
        self._names = [field.name for field in fields(row)]
        self._values = attrgetter(*self._names)
        columns = [(name, Any, None) for name in self._names]
        self._record: Any = msgspec.defstruct("Record", columns, omit_defaults=True, gc=False)
        self._times = [f.name for f in fields(row) if f.type in (datetime, datetime | None)]
        self._json = json.Encoder(order="deterministic").encode
        self._pack = msgpack.Encoder().encode
        # Neighbouring rows share one resource, which is then encoded once.
        self._resource: object = None
        self._encoded_resource = msgspec.Raw(b"null")

    def encode(self, row: Any) -> tuple[bytes, bytes]:
        """The row's line, and its exact copy."""
        values = self._values(row)
        record = self._record(*values)
        try:
            if (resource := getattr(row, "resource", None)) is not None:
                if resource is not self._resource:
                    self._encoded_resource = msgspec.Raw(self._json(resource))
                    self._resource = resource
                record.resource = self._encoded_resource
            line, copy = self._json(record), self._pack(values)
        except (TypeError, ValueError, OverflowError):
            return line_of(row, self._names), pickle.dumps(values)
        # Unset columns are left out, so a null may be what msgspec has made of NaN or infinity.
        if b"null" in line:
            return line_of(row, self._names), copy
        for name in self._times:
            if (time := getattr(row, name)) and time.tzinfo is not UTC:
                return line_of(row, self._names), pickle.dumps(values)
        return line + b"\n", copy

    def decode(self, copy: memoryview) -> Row:
        values = pickle.loads(copy) if copy[:1] == pickle.PROTO else msgpack.decode(copy)
        row: Row = self._row(**dict(zip(self._names, values, strict=True)))
        return row
