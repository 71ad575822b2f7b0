"""Our licence for the rates covers a number of conversions a minute."""

import time
from collections import deque

from ..common import settings
from ..common.errors import ApiError

WINDOW = 60

_served: deque[float] = deque()


def admit() -> None:
    now = time.monotonic()
    while _served and now - _served[0] > WINDOW:
        _served.popleft()
    if len(_served) >= settings.integer("currency.requests_per_minute"):
        raise ApiError(429, "too_many_requests", "Please try again shortly.")
    _served.append(now)
