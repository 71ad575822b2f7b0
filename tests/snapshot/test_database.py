import duckdb
import pytest

from cujbench.snapshot import SnapshotError, database, open_snapshot
from tests.snapshot.test_archive import resealed


def with_logs(incident_path, folder, query):
    duckdb.sql(query).write_parquet(str(folder / "logs.parquet"), compression="zstd")
    table = {"tables/logs.parquet": (folder / "logs.parquet").read_bytes()}
    return open_snapshot(resealed(incident_path, folder / "other.cuj", table))


def test_a_table_with_other_columns_is_named(incident_path, tmp_path):
    snapshot = with_logs(incident_path, tmp_path, "SELECT 'log:1' AS id, 5 AS ts")
    with snapshot, pytest.raises(SnapshotError, match="logs has no column ts of type TIMESTAMP"):
        snapshot.query("SELECT 1")


def test_a_small_table_that_unpacks_past_the_limit_is_refused(incident_path, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "MAX_TABLE_BYTES", 32 * 2**20)
    snapshot = with_logs(incident_path, tmp_path, "SELECT repeat('x', 10000) FROM range(10000)")
    with snapshot, pytest.raises(SnapshotError, match="its tables unpack past the limit"):
        snapshot.query("SELECT 1")
