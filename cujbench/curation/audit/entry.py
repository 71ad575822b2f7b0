"""What the audit keeps of each snapshot, so that it can compare them with none open."""

import re
import sys
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from cujbench.grading.labels import Label
from cujbench.snapshot import Snapshot, Taxonomy
from cujbench.snapshot.database import Row
from cujbench.snapshot.manifest import SOURCE
from cujbench.tools.browser.network import FAILED
from cujbench.tools.filters import after_onset

# Anyone would learn to look past a missing image, so the shortcuts do.
_NO_IMAGE = "coalesce(resource_type, '') <> 'image'"


@dataclass(frozen=True)
class Outline:
    """What can be seen of an incident without investigating it."""

    alert: str
    changes: int
    spans: int
    operations: int
    sessions: int


@dataclass(frozen=True)
class Entry:
    """`guesses` has the component that each shortcut names from this snapshot alone.

    `source` has the lines of each source file. Two snapshots with one `symptom` look alike.
    Only a labelled incident has an `outline`.
    """

    id: str
    path: Path
    label: Label | None
    size: int
    start: datetime | None
    taxonomy: Taxonomy
    guesses: dict[str, str | None]
    source: dict[str, tuple[str, ...]]
    symptom: tuple[object, ...] | None
    outline: Outline | None = None


def read_entry(snapshot: Snapshot, label: Label | None) -> Entry:
    taxonomy = snapshot.manifest.taxonomy
    failures = _rows(
        snapshot,
        "requests",
        f"SELECT method, path, route, status FROM requests WHERE {FAILED} AND {_NO_IMAGE}"
        " ORDER BY entry",
    )
    changes = _rows(
        snapshot, "changes", "FROM changes WHERE service NOTNULL ORDER BY ts DESC, id DESC LIMIT 1"
    )
    guesses = {
        "trust the alert": _alert_names(snapshot),
        "first failing request": taxonomy.route_owner(failures[0]["path"]) if failures else None,
        "loudest service": _loudest(snapshot),
        "latest change": taxonomy.resolve("component", changes[0]["service"]) if changes else None,
    }
    # Only an app's own snapshots are versions of one source, and two releases are not.
    files = snapshot.files(SOURCE) if label and label.app and not label.release else []
    return Entry(
        id=snapshot.id,
        path=snapshot.path,
        label=label,
        size=snapshot.path.stat().st_size,
        start=snapshot.manifest.window.start,
        taxonomy=taxonomy,
        guesses=guesses,
        source={path: _lines(snapshot.read(SOURCE + path)) for path in files},
        symptom=_symptom(snapshot, failures),
        outline=_outline(snapshot) if label and label.incident else None,
    )


def _outline(snapshot: Snapshot) -> Outline:
    """An operation is a kind of request or message that a service handles."""
    sql = """
        SELECT count(*) AS spans,
               count(DISTINCT (service, name))
                   FILTER (kind IN ('server', 'consumer')) AS operations,
               count(DISTINCT attributes->>'session.id') AS sessions
        FROM spans"""
    [sizes] = _rows(snapshot, "spans", sql) or [{"spans": 0, "operations": 0, "sessions": 0}]
    changes = _rows(snapshot, "changes", "SELECT id FROM changes")
    return Outline(alert=snapshot.manifest.alert, changes=len(changes), **sizes)


def _rows(snapshot: Snapshot, table: str, sql: str) -> list[Row]:
    return snapshot.query(sql) if table in snapshot.tables else []


def _lines(data: bytes) -> tuple[str, ...]:
    return tuple(map(sys.intern, data.decode(errors="replace").splitlines()))


def _alert_names(snapshot: Snapshot) -> str | None:
    """The owner of the last path in the alert, or else the last component that it names."""
    alert, taxonomy = snapshot.manifest.alert, snapshot.manifest.taxonomy
    images = _rows(snapshot, "requests", f"SELECT path FROM requests WHERE NOT {_NO_IMAGE}")
    ignored = {row["path"] for row in images}
    paths = [path for path in re.findall(r"(?<!\S)/\S*", alert) if path not in ignored]
    words = re.findall(r"(?<![\w/.-])[\w-]+", alert)
    named = [taxonomy.resolve("component", word) for word in words if word.lower() != "none"]
    return next(filter(None, reversed([*named, *map(taxonomy.route_owner, paths)])), None)


def _loudest(snapshot: Snapshot) -> str | None:
    """The service with most failed spans and error logs since the onset."""
    errors: Counter[str] = Counter()
    for table, failed in (
        ("spans", "is_error AND NOT frontend"),
        ("logs", "severity IN ('ERROR', 'FATAL')"),
    ):
        sql = (
            f"SELECT service, count(*) AS n FROM {table}"
            f" WHERE {failed} AND {after_onset(snapshot)} GROUP BY 1 ORDER BY 1"
        )
        errors.update({row["service"]: row["n"] for row in _rows(snapshot, table, sql)})
    loudest = errors.most_common(1)
    return snapshot.manifest.taxonomy.resolve("component", loudest[0][0]) if loudest else None


def _symptom(snapshot: Snapshot, failures: list[Row]) -> tuple[object, ...] | None:
    """The failing step, the page's text but for its numbers, and the requests that failed."""
    steps = _rows(snapshot, "steps", "FROM steps WHERE status = 'failed'")
    if not steps:
        return None
    requests = frozenset((row["method"], row["route"], row["status"]) for row in failures)
    return steps[0]["name"], re.sub(r"\w*\d[\w.,]*", "#", steps[0]["text"] or ""), requests
