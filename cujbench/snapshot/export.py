"""Taking a snapshot's contents out for other programs."""

import tempfile
from pathlib import Path, PurePosixPath

import duckdb

from cujbench.errors import CujbenchError
from cujbench.files import atomic
from cujbench.snapshot.archive import Snapshot
from cujbench.snapshot.manifest import HAR, MANIFEST, SnapshotError, table_member


def export_duckdb(snapshot: Snapshot, path: Path) -> None:
    """Write the tables as a database file that DuckDB 1.x can open too."""
    with atomic(path) as partial, tempfile.TemporaryDirectory() as scratch, duckdb.connect() as db:
        quoted = str(partial).replace("'", "''")
        try:
            db.execute(f"ATTACH '{quoted}' AS export (TYPE duckdb, STORAGE_VERSION 'v1.0.0')")
            for table in snapshot.tables:
                parquet = Path(scratch, f"{table}.parquet")
                parquet.write_bytes(snapshot.read(table_member(table)))
                db.execute(f"CREATE TABLE export.{table} AS FROM read_parquet(?)", [str(parquet)])
            db.execute("DETACH export")
        except duckdb.Error as error:
            raise CujbenchError(f"cannot write {path}: {error}") from None


def export_har(snapshot: Snapshot, path: Path) -> None:
    if HAR not in snapshot.manifest.members:
        raise CujbenchError(f"{snapshot.id} has no HAR")
    with atomic(path) as partial:
        partial.write_bytes(snapshot.read(HAR))


def export_members(snapshot: Snapshot, folder: Path) -> None:
    """Unpack every member into a new folder."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CujbenchError(f"{folder} exists and is not an empty folder")
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        partial = Path(scratch, "members")
        partial.mkdir()
        (partial / MANIFEST).write_bytes(snapshot.manifest_bytes)
        for member in snapshot.manifest.members:
            data = snapshot.read(member)
            try:
                target = (partial / PurePosixPath(member)).resolve()
                if not target.is_relative_to(partial):
                    raise SnapshotError(
                        f"{snapshot.path} has a member outside the archive: {member}"
                    )
                target.parent.mkdir(parents=True, exist_ok=True)
                # Two names may be one file, as where letter case does not count.
                with target.open("xb") as file:
                    file.write(data)
            except OSError as error:
                raise CujbenchError(f"cannot unpack {member}: {error.strerror}") from None
        partial.replace(folder)
