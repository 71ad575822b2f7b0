"""What a trip costs, and what comes back when it is given up."""

import time

from ..kit.config import option
from ..kit.observe import span
from ..kit.web import Json

CENTS_PER_KM = {"IC": 18, "EX": 22, "RE": 14}
CLASS_PERCENT = {"second": 100, "first": 150}
REFUND_FEE_PERCENT = {"IC": 20, "EX": 30, "RE": 10}
PEAK_PERCENT = 125
PEAK_ENDS = (9, 30)
WEEKEND = ("sat", "sun")

_cache: dict[str, tuple[float, Json]] = {}


def fare(train: Json, day: str, travel_class: str, percent_off: int) -> Json:
    """The fare for one passenger."""
    result = dict(_full_fare(train, day, travel_class))
    result["cents"] = result["cents"] * (100 - percent_off) // 100
    return result


def refund(train: Json, paid: int) -> Json:
    fee = paid * REFUND_FEE_PERCENT[train["brand"]] // 100
    return {"fee": fee, "refund": paid - fee}


def _full_fare(train: Json, day: str, travel_class: str) -> Json:
    key = f"{train['id']}/{day}/{travel_class}"
    attributes: dict[str, object] = {"db.system": "memory", "server.address": "fares-cache"}
    with span("fares-cache get", "client", attributes):
        expires, cached = _cache.get(key, (0.0, {}))
        fresh = expires > time.monotonic()
        attributes |= {"cache.key": key, "cache.result": "hit" if fresh else "miss"}
    if fresh:
        return cached
    peak = _is_peak(train, day)
    cents = train["km"] * CENTS_PER_KM[train["brand"]] * CLASS_PERCENT[travel_class] // 100
    computed = {"cents": cents * PEAK_PERCENT // 100 if peak else cents, "peak": peak}
    _cache[key] = (time.monotonic() + option("cache_ttl_s"), computed)
    return computed


def _is_peak(train: Json, day: str) -> bool:
    departs = tuple(int(part) for part in train["departs"].split(":")[:2])
    return day not in WEEKEND and departs < PEAK_ENDS
