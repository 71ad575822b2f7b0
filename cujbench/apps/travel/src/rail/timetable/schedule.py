"""Stations and trains. The schedule is the same every day, and is read from several nodes."""

from itertools import permutations
from zlib import crc32

from ..kit.config import option
from ..kit.store import Store
from ..kit.web import Json, RefusalError

STATIONS = {"AMS": "Amsterdam", "BRU": "Brussels", "CGN": "Cologne", "FRA": "Frankfurt"}
KM = {"AMS BRU": 210, "AMS CGN": 260, "AMS FRA": 440, "BRU CGN": 220, "BRU FRA": 400}
KM |= {"CGN FRA": 180}
# Brand, minute of departure, km/h.
PATTERN = (("IC", 460, 120), ("EX", 570, 160), ("RE", 735, 90))
TIME_FORMATS = {"clock": "{:02}:{:02}", "clock-seconds": "{:02}:{:02}:00", "iso": "T{:02}{:02}"}
SCHEMA = "CREATE TABLE trains (id PRIMARY KEY, brand, origin, destination, departs, arrives, km)"


def publish(*nodes: str) -> None:
    rows: list[tuple[object, ...]] = []
    for line, ends in enumerate(permutations(STATIONS, 2)):
        km = KM[" ".join(sorted(ends))]
        for slot, (brand, departs, speed) in enumerate(PATTERN):
            number = f"{brand}{100 + 10 * line + slot}"
            rows.append((number, brand, *ends, departs, departs + km * 60 // speed, km))
    for node in nodes:
        Store(f"schedule-{node}").create(SCHEMA, trains=rows)


def between(origin: str, destination: str) -> list[Json]:
    sql = "SELECT * FROM trains WHERE origin = ? AND destination = ? ORDER BY departs"
    return _select(sql, origin, destination)


def by_id(train: str) -> Json:
    found = _select("SELECT * FROM trains WHERE id = ?", train)
    if not found:
        raise RefusalError(404, "We do not know that train.")
    return found[0]


def _select(sql: str, *keys: str) -> list[Json]:
    nodes = option("schedule_nodes").split(",")
    node = nodes[crc32(" ".join(keys).encode()) % len(nodes)]
    return [_public(row) for row in Store(f"schedule-{node}").read(sql, *keys)]


def _public(row: Json) -> Json:
    layout = TIME_FORMATS[option("time_format")]
    times = {end: layout.format(*divmod(row[end], 60)) for end in ("departs", "arrives")}
    return row | times | {"route": f"{STATIONS[row['origin']]} to {STATIONS[row['destination']]}"}
