"""SQLite behind a connection pool."""

import asyncio
import os
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

from opentelemetry.trace import SpanKind

from . import settings, telemetry

ACQUIRE_TIMEOUT = 2.0
PAGE_BYTES = 512


class PoolTimeoutError(Exception):
    """No connection became free in time."""


def connect(name: str) -> sqlite3.Connection:
    path = Path(os.environ["DATA_DIR"]) / f"{name}.sqlite"
    connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    connection.executescript(f"PRAGMA page_size = {PAGE_BYTES}; PRAGMA synchronous = OFF")
    return connection


class Connection:
    def __init__(self, name: str, raw: sqlite3.Connection) -> None:
        self._name = name
        self._raw = raw

    async def query(self, sql: str, *values: object) -> list[sqlite3.Row]:
        attributes = {"db.system": "sqlite", "server.address": self._name, "db.query.text": sql}
        with telemetry.span(
            f"{sql.split(maxsplit=1)[0]} {self._name}", attributes, SpanKind.CLIENT
        ):
            return await asyncio.to_thread(lambda: self._raw.execute(sql, values).fetchall())


class Database:
    """A service's own database, sized by its `db_pool_size` and `db_quota_kb` settings."""

    def __init__(self, service: str) -> None:
        self._service = service
        self._name = f"{service}-db"
        self._idle: list[sqlite3.Connection] = []
        self._in_use = 0
        self._released = asyncio.Condition()

    def open(self, schema: str) -> None:
        with closing(connect(self._name)) as raw:
            raw.executescript(f"PRAGMA journal_mode = WAL; {schema}")
        labels = {"server.address": self._name}
        telemetry.gauge("db.client.connection.count", "{connection}", lambda: self._in_use, labels)

    async def query(self, sql: str, *values: object) -> list[sqlite3.Row]:
        async with self._checkout() as raw:
            return await Connection(self._name, raw).query(sql, *values)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        async with self._checkout() as raw:
            await asyncio.to_thread(raw.execute, "BEGIN IMMEDIATE")
            with raw:
                yield Connection(self._name, raw)

    @asynccontextmanager
    async def _checkout(self) -> AsyncIterator[sqlite3.Connection]:
        if not self._has_room():
            await self._wait_for_room()
        self._in_use += 1
        raw = self._idle.pop() if self._idle else connect(self._name)
        try:
            pages = settings.integer(f"{self._service}.db_quota_kb") * 1024 // PAGE_BYTES
            raw.execute(f"PRAGMA max_page_count = {pages}")
            yield raw
        finally:
            self._idle.append(raw)
            self._in_use -= 1
            async with self._released:
                self._released.notify_all()

    def _has_room(self) -> bool:
        return self._in_use < settings.integer(f"{self._service}.db_pool_size")

    async def _wait_for_room(self) -> None:
        attributes = {"db.system": "sqlite", "server.address": self._name}
        with telemetry.span(f"acquire {self._name}", attributes, SpanKind.CLIENT):
            try:
                async with asyncio.timeout(ACQUIRE_TIMEOUT), self._released:
                    await self._released.wait_for(self._has_room)
            except TimeoutError:
                message = f"no free connection after {ACQUIRE_TIMEOUT:g}s ({self._in_use} in use)"
                raise PoolTimeoutError(message) from None
