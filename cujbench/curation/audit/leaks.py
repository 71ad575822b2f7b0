"""Whether a snapshot gives its answer away other than through its evidence."""

import json
import random
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Any, TypeVar

from cujbench.curation.audit.entry import Entry
from cujbench.episode import Call
from cujbench.grading.labels import Label
from cujbench.snapshot import Snapshot
from cujbench.snapshot.manifest import MANIFEST
from cujbench.tools import SUBMIT
from cujbench.tools.browser.network import bodies

T = TypeVar("T")

# Not "fault" or "inject" alone, which real systems say too.
_MACHINERY = (
    "cujbench",
    "decoy",
    "knowable",
    "edge-rule",
    "fault-injection",
    "inject-fault",
    "injected-fault",
    "injected-error",
    "injected-delay",
    "injected-failure",
)
_GENERATOR = ("chronic", "cohort", "harmless", "healthy-twin", "victim", "witness")
# Among the megabytes of an encoded picture, any short word turns up sooner or later.
_BASE64 = re.compile(rb"[a-z0-9+/]{200,}")
_SHUFFLES = 2000
_CHANCE = 0.001

_ORDERS: dict[str, Callable[[Entry], Any]] = {
    "id": lambda entry: entry.id,
    "start time": lambda entry: entry.start.timestamp() if entry.start else 0,
    "size": lambda entry: entry.size,
}
_ANSWERS: dict[str, Callable[[Label], Hashable]] = {
    "family": lambda label: label.family,
    "component": lambda label: label.causes[0].component,
    "type": lambda label: label.causes[0].type,
}


def chosen_id(snapshot: Snapshot) -> Iterator[str]:
    if not re.fullmatch(r"cuj-[0-9a-f]{10}", snapshot.id):
        yield f"{snapshot.id}: its id is not an opaque hash"


def words(snapshot: Snapshot, label: Label | None, calls: Sequence[Call]) -> Iterator[str]:
    """Telltale words in any member or tool result."""
    machinery = (*_MACHINERY, *(_GENERATOR if snapshot.manifest.incident else ()))
    telltales = {*machinery, *(word.replace("-", " ") for word in machinery)}
    telltales |= telling_names(label) if label else set()
    for place, text in places(snapshot, calls):
        joined = _joined(text)
        for telltale in sorted(telltales):
            if (word := _joined(telltale)) in joined and word in _BASE64.sub(b" ", joined):
                yield f"{snapshot.id}: {place} holds {telltale!r}"


def telling_names(label: Label) -> set[str]:
    """A name of one word, such as "checkout", is bound to be in the evidence."""
    names = [label.scenario or "", label.template]
    for cause in label.causes:
        names += [cause.fault, cause.summary.rstrip(".")]
    return {name for name in names if re.search(r"\w[ _-]\w", name) and name != label.snapshot}


def places(snapshot: Snapshot, calls: Sequence[Call]) -> Iterator[tuple[str, str]]:
    yield from decoded(snapshot)
    yield from ((f"a result of {c.tool}", json.dumps(c.result)) for c in calls if c.tool != SUBMIT)


def decoded(snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    """All the text in a snapshot, by place. A search of compressed bytes would find nothing."""
    yield MANIFEST, snapshot.manifest.to_bytes().decode()
    for member in snapshot.manifest.members:
        if not member.startswith("tables/"):
            yield member, snapshot.read(member).decode(errors="replace")
    entries = snapshot.har["log"]["entries"] if snapshot.har else []
    yield "a body in the HAR", "\n".join(b or "" for entry in entries for b in bodies(entry))
    for table in snapshot.tables:
        rows = snapshot.query(f"SELECT to_json(t)::VARCHAR AS row FROM {table} t")
        yield f"the table {table}", "\n".join(row["row"] for row in rows)


def side_channels(entries: Sequence[Entry]) -> Iterator[str]:
    """Whether neighbours in order of id, time or size share an answer more than chance would.

    Snapshots are compared within an app, whose name is no secret, and with one of each template,
    since those are alike by design.
    """
    apps: dict[str | None, dict[str, Entry]] = {}
    for entry in entries:
        if entry.label:
            apps.setdefault(entry.label.app, {}).setdefault(entry.label.template, entry)
    for order, key in _ORDERS.items():
        labels = [
            [e.label for e in sorted(app.values(), key=key) if e.label] for app in apps.values()
        ]
        for fact, answer in _ANSWERS.items():
            rows = [[answer(label) for label in app] for app in labels]
            if beyond_chance(_alike, rows):
                yield f"a snapshot's {order} tells its {fact}: {_alike(rows)} neighbours share it"


def beyond_chance(statistic: Callable[[list[list[T]]], float], rows: list[list[T]]) -> bool:
    """A permutation test: whether shuffling within each row hardly ever gives as large a value."""
    chance, observed, as_large = random.Random(0), statistic(rows), 1
    for _ in range(_SHUFFLES):
        shuffled = [chance.sample(row, len(row)) for row in rows]
        as_large += statistic(shuffled) >= observed - 1e-9
        if as_large / (1 + _SHUFFLES) > _CHANCE:
            return False
    return True


def _joined(text: str) -> bytes:
    """As bytes, an incident's megabytes of spans are respelt several times as fast."""
    return text.lower().encode(errors="replace").translate(bytes.maketrans(b"_", b"-"))


def _alike(rows: list[list[Hashable]]) -> int:
    return sum(a == b for row in rows for a, b in pairwise(row))
