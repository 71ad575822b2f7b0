"""SQLite databases, with a span for each statement."""

import os
import sqlite3
import threading
from contextlib import closing
from pathlib import Path
from typing import Any

from .config import option
from .observe import span


class Store:
    def __init__(self, name: str) -> None:
        self.name = name
        self._file = Path(os.environ["DATA_DIR"], f"{name}.sqlite")
        self._turn = threading.Lock()

    def create(self, schema: str, **tables: list[tuple[object, ...]]) -> None:
        """Make the database with its first rows, unless it is there."""
        if self._file.exists():
            return
        with closing(self._open("rwc")) as db, db:
            db.executescript(schema)
            for table, rows in tables.items():
                db.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)

    def read(self, sql: str, *values: object) -> list[dict[str, Any]]:
        return self._run("ro", sql, values)

    def write(self, sql: str, *values: object) -> list[dict[str, Any]]:
        return self._run(option("db_open_mode"), sql, values)

    def copy_to(self, other: "Store") -> None:
        attributes: dict[str, object] = {"db.system": "sqlite", "server.address": other.name}
        with (
            span(f"{other.name} sync", "client", attributes),
            self._turn,
            other._turn,
            closing(self._open("ro")) as source,
            closing(other._open("rwc")) as target,
        ):
            source.backup(target)

    def _open(self, mode: str) -> sqlite3.Connection:
        db = sqlite3.connect(f"{self._file.as_uri()}?mode={mode}", uri=True)
        db.execute("PRAGMA synchronous = OFF")
        db.row_factory = sqlite3.Row
        return db

    def _run(self, mode: str, sql: str, values: tuple[object, ...]) -> list[dict[str, Any]]:
        attributes: dict[str, object] = {
            "db.system": "sqlite",
            "server.address": self.name,
            "db.query.text": sql,
        }
        name = f"{self.name} {sql.split()[0].lower()}"
        with span(name, "client", attributes), self._turn, closing(self._open(mode)) as db, db:
            return [dict(row) for row in db.execute(sql, values)]
