"""Opening a snapshot. Every member is checked against its hash as it is read."""

import hashlib
import json
import threading
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from cujbench.snapshot import manifest as names
from cujbench.snapshot.database import Database, Row
from cujbench.snapshot.manifest import SnapshotError, parse_manifest
from cujbench.snapshot.tables import TABLES

MAX_UNPACKED_BYTES = 2 * 2**30


def check_size(path: Path, unpacked: int) -> None:
    if unpacked > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // 2**30
        raise SnapshotError(f"{path} unpacks to {unpacked:,} bytes; the limit is {limit} GiB")


class Snapshot:
    """A snapshot, open for reading from any thread. `digest` is the SHA-256 of its manifest."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        self._database: Database | None = None
        with self._readable():
            self._zip = zipfile.ZipFile(path)
            check_size(path, sum(info.file_size for info in self._zip.infolist()))
            data = self._unzip(names.MANIFEST)
            self.manifest = parse_manifest(data)
        self.id = self.manifest.id
        self.digest = hashlib.sha256(data).hexdigest()

    def read(self, member: str) -> bytes:
        """The bytes of a member that the manifest lists."""
        expected = self.manifest.members[member]
        with self._readable():
            data = self._unzip(member)
            if hashlib.sha256(data).hexdigest() != expected:
                raise ValueError(f"it is damaged: {member} does not match its hash")
        return data

    def verify(self) -> None:
        """Raise SnapshotError unless the archive holds exactly what its manifest lists."""
        listed = {names.MANIFEST, *self.manifest.members}
        with self._readable():
            if extra := set(self._zip.namelist()) - listed:
                raise ValueError(f"it holds {min(extra)}, which its manifest does not list")
        for member in self.manifest.members:
            self.read(member)

    @cached_property
    def tables(self) -> tuple[str, ...]:
        """The tables that were collected. The others are absent, which is not empty."""
        return tuple(t for t in TABLES if names.table_member(t) in self.manifest.members)

    @cached_property
    def har(self) -> dict[str, Any] | None:
        return json.loads(self.read(names.HAR)) if names.HAR in self.manifest.members else None

    def screenshot(self, step: int) -> bytes | None:
        """The page after a step, as WebP."""
        member = names.screenshot_member(step)
        return self.read(member) if member in self.manifest.members else None

    def dom(self, step: int) -> str | None:
        """The page after a step, as HTML with declarative shadow roots."""
        member = names.dom_member(step)
        return self.read(member).decode() if member in self.manifest.members else None

    def files(self, folder: str) -> list[str]:
        """The sorted paths below a folder of the archive, such as `source/`."""
        members = self.manifest.members
        return sorted(name.removeprefix(folder) for name in members if name.startswith(folder))

    @property
    def database(self) -> Database:
        """The tables, loaded on first use."""
        with self._lock:
            if self._database is None:
                parquet = {table: self.read(names.table_member(table)) for table in self.tables}
                with self._readable():
                    self._database = Database(parquet)
            return self._database

    def query(self, sql: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        """Run trusted SQL with `$name` parameters. Times come back as aware datetimes."""
        return self.database.query(sql, parameters)

    def close(self) -> None:
        self._zip.close()
        if self._database is not None:
            self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _unzip(self, member: str) -> bytes:
        try:
            return self._zip.read(member)
        except KeyError:
            raise ValueError(f"it is damaged or not a snapshot: {member} is missing") from None

    @contextmanager
    def _readable(self) -> Iterator[None]:
        """Turn each way in which an archive can be unreadable into one error."""
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            reason = f"it is truncated, damaged or not a snapshot ({error})"
        except json.JSONDecodeError:
            reason = "its manifest is damaged (not JSON)"
        except ValueError as error:
            reason = str(error)
        except OSError as error:
            reason = error.strerror or str(error)
        else:
            return
        raise SnapshotError(f"cannot read {self.path}: {reason}")


def open_snapshot(path: Path | str) -> Snapshot:
    """Open a `.cuj` file. Raises SnapshotError, with the cause, if it cannot be read."""
    return Snapshot(Path(path))
