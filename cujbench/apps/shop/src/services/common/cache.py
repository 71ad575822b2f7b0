"""A read-through cache in the service's memory."""

import time
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from opentelemetry.trace import SpanKind

from . import settings, telemetry

T = TypeVar("T")
MAX_ENTRIES = 1000

_lookups = telemetry.meter.create_counter("cache.lookups", "{lookup}")


class Cache(Generic[T]):
    """Entries live for the service's `cache_ttl_ms`."""

    def __init__(self, service: str) -> None:
        self._name = f"{service}-cache"
        self._ttl_setting = f"{service}.cache_ttl_ms"
        self._entries: dict[str, tuple[float, T]] = {}

    async def fetch(self, key: str, load: Callable[[], Awaitable[T]]) -> T:
        attributes = {"db.system": "memory", "server.address": self._name, "cache.key": key}
        with telemetry.span(f"GET {self._name}", attributes, SpanKind.CLIENT) as span:
            entry = self._entries.get(key)
            if entry and time.monotonic() - entry[0] > settings.seconds(self._ttl_setting):
                entry = None
            span.set_attribute("cache.hit", entry is not None)
        _lookups.add(1, {"server.address": self._name, "result": "hit" if entry else "miss"})
        if entry:
            return entry[1]
        value = await load()
        if len(self._entries) >= MAX_ENTRIES:
            del self._entries[next(iter(self._entries))]
        self._entries[key] = (time.monotonic(), value)
        return value
