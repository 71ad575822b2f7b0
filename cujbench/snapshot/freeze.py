"""From evidence to an archive: the one path that capture and import share."""

import hashlib
import json
import math
import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import duckdb

from cujbench.files import atomic
from cujbench.snapshot import manifest as names
from cujbench.snapshot import tables
from cujbench.snapshot.archive import check_size
from cujbench.snapshot.journey import Journey
from cujbench.snapshot.manifest import Manifest, Window
from cujbench.snapshot.tables import TABLES, Table
from cujbench.snapshot.taxonomy import Taxonomy

_MAX_ROW_BYTES = 64 * 2**20


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """All that was observed. None means that a signal was not collected, which is not empty.

    Each table is read once, so it may be a generator. Times must be timezone-aware.
    Screenshots (WebP) and DOMs are keyed by step number, files by relative POSIX path.
    """

    alert: str
    taxonomy: Taxonomy = field(default_factory=Taxonomy)
    onset: datetime | None = None
    journey: Journey | None = None
    har: Mapping[str, Any] | None = None
    steps: Iterable[tables.Step] | None = None
    requests: Iterable[tables.Request] | None = None
    console: Iterable[tables.ConsoleMessage] | None = None
    storage: Iterable[tables.StorageItem] | None = None
    spans: Iterable[tables.Span] | None = None
    logs: Iterable[tables.Log] | None = None
    metrics: Iterable[tables.MetricPoint] | None = None
    changes: Iterable[tables.Change] | None = None
    screenshots: Mapping[int, bytes] = field(default_factory=dict)
    doms: Mapping[int, str] = field(default_factory=dict)
    source: Mapping[str, bytes] = field(default_factory=dict)
    attachments: Mapping[str, bytes] = field(default_factory=dict)


def freeze(evidence: Evidence, path: Path) -> Manifest:
    """Write the snapshot, whole or not at all. The same evidence gives the same bytes."""
    members = _file_members(evidence)
    times: list[datetime] = []
    with tempfile.TemporaryDirectory() as scratch:
        for table in TABLES.values():
            if (rows := getattr(evidence, table.name)) is not None:
                parquet, extent = _to_parquet(table, rows, Path(scratch))
                members[names.table_member(table.name)] = parquet
                # A change log reaches back long before the telemetry starts.
                times += extent if table.name != "changes" else []
    check_size(path, sum(map(len, members.values())))

    draft = Manifest(
        id="",
        alert=_utf8(evidence.alert).decode(),
        window=Window(
            start=min(times, default=None), onset=evidence.onset, end=max(times, default=None)
        ),
        taxonomy=evidence.taxonomy,
        journey=evidence.journey,
        members={name: hashlib.sha256(members[name]).hexdigest() for name in sorted(members)},
    )
    manifest = draft.model_copy(
        update={"id": "cuj-" + hashlib.sha256(draft.to_bytes()).hexdigest()[:10]}
    )
    with atomic(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        for name, data in [(names.MANIFEST, manifest.to_bytes()), *sorted(members.items())]:
            info = zipfile.ZipInfo(name)
            info.create_system = 3  # Otherwise it names the platform that wrote the file.
            info.external_attr = 0o100644 << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return manifest


def _file_members(evidence: Evidence) -> dict[str, bytes]:
    members = {names.screenshot_member(n): image for n, image in evidence.screenshots.items()}
    members |= {names.dom_member(n): _utf8(html) for n, html in evidence.doms.items()}
    members |= {names.SOURCE + name: data for name, data in evidence.source.items()}
    members |= {names.ATTACHMENTS + name: data for name, data in evidence.attachments.items()}
    if evidence.har is not None:
        members[names.HAR] = _utf8(json.dumps(evidence.har, sort_keys=True, ensure_ascii=False))
    return members


def _to_parquet(table: Table, rows: Iterable[Any], scratch: Path) -> tuple[bytes, list[datetime]]:
    """The table as Parquet, and its first and last time."""
    columns = table.columns
    lines, parquet = scratch / "rows.jsonl", scratch / "rows.parquet"
    encoder = json.JSONEncoder(
        sort_keys=True, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_time
    )
    with lines.open("wb") as out:
        for row in rows:
            record = {name: getattr(row, name) for name in columns}
            try:
                line = encoder.encode(record)
            except ValueError:
                line = encoder.encode(_name_non_finite(record))
            out.write(_utf8(line) + b"\n")

    with duckdb.connect(config={"threads": 1, "temp_directory": str(scratch / "spill")}) as db:
        db.execute(
            f"""
            CREATE TABLE sorted AS
            FROM read_json(?, columns = ?, format = 'newline_delimited',
                           maximum_object_size = {_MAX_ROW_BYTES})
            ORDER BY ALL
            """,
            [str(lines), columns],
        )
        db.sql(
            f"""
            SELECT {table.evidence_id} AS id, * EXCLUDE (n)
            FROM (SELECT rowid + 1 AS n, * FROM sorted) ORDER BY n
            """
        ).write_parquet(str(parquet), compression="zstd")
        extent = db.sql("SELECT min(ts), max(ts) FROM sorted").fetchall() if "ts" in columns else []
    times = [time.replace(tzinfo=UTC) for pair in extent for time in pair if time]
    return parquet.read_bytes(), times


def _utf8(text: str) -> bytes:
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
