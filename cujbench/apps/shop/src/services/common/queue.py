"""A durable queue in a shared SQLite file. Delivery is at least once."""

import asyncio
import json
import logging
import sqlite3
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import Any

from opentelemetry import propagate
from opentelemetry.trace import SpanKind

from . import settings, telemetry
from .database import connect

POLL_INTERVAL = 0.15
REDELIVERY_DELAY = 2.0
MAX_DELIVERIES = 3
SCHEMA = """
CREATE TABLE IF NOT EXISTS messages (
    key TEXT PRIMARY KEY, body TEXT, headers TEXT, sent_at REAL, due_at REAL, deliveries INTEGER
)
"""

Consumer = Callable[[dict[str, Any]], Awaitable[None]]
log = logging.getLogger(__name__)


class Queue:
    """Configured by its owner's `queue_*` settings."""

    def __init__(self, name: str, owner: str) -> None:
        self._name = name
        self._owner = owner
        self._labels = {"messaging.system": "sqlite", "server.address": name}

    def open(self) -> None:
        self._run(SCHEMA)

    def publish(self, key: str, body: dict[str, Any]) -> None:
        attributes = {**self._labels, "messaging.message.id": key}
        with telemetry.span(f"publish {self._name}", attributes, SpanKind.PRODUCER):
            headers: dict[str, str] = {}
            propagate.inject(headers)
            now = time.time()
            due = now + settings.seconds(f"{self._owner}.queue_delivery_delay_ms")
            row = (key, json.dumps(body), json.dumps(headers), now, due)
            self._run("INSERT INTO messages VALUES (?, ?, ?, ?, ?, 0)", *row)

    def holds(self, key: str) -> bool:
        return bool(self._run("SELECT 1 FROM messages WHERE key = ?", key))

    async def consume(self, consumer: Consumer) -> None:
        telemetry.gauge("messaging.queue.depth", "{message}", self._depth, self._labels)
        telemetry.gauge("messaging.queue.oldest_age", "s", self._oldest_age, self._labels)
        while True:
            due = self._run(
                "SELECT * FROM messages WHERE due_at <= ? AND deliveries < ? "
                "ORDER BY due_at LIMIT ?",
                time.time(),
                MAX_DELIVERIES,
                settings.integer(f"{self._owner}.queue_batch_size"),
            )
            for message in due:
                await self._deliver(message, consumer)
            await asyncio.sleep(POLL_INTERVAL)

    async def _deliver(self, message: sqlite3.Row, consumer: Consumer) -> None:
        key, delivery = message["key"], message["deliveries"] + 1
        attributes = {**self._labels, "messaging.message.id": key}
        parent = propagate.extract(json.loads(message["headers"]))
        with telemetry.span(f"process {self._name}", attributes, SpanKind.CONSUMER, parent) as span:
            span.set_attribute("messaging.wait_ms", int((time.time() - message["sent_at"]) * 1000))
            try:
                with telemetry.span(consumer.__name__):
                    await consumer(json.loads(message["body"]))
            except Exception:
                log.exception("Delivery %d of %d failed for %s", delivery, MAX_DELIVERIES, key)
                retry = (delivery, time.time() + REDELIVERY_DELAY, key)
                self._run("UPDATE messages SET deliveries = ?, due_at = ? WHERE key = ?", *retry)
            else:
                self._run("DELETE FROM messages WHERE key = ?", key)

    def _depth(self) -> float:
        return float(self._run("SELECT count(*) FROM messages")[0][0])

    def _oldest_age(self) -> float:
        oldest = self._run("SELECT min(sent_at) FROM messages")[0][0]
        return float(time.time() - oldest) if oldest else 0.0

    def _run(self, sql: str, *values: object) -> list[sqlite3.Row]:
        with closing(connect(self._name)) as connection:
            return connection.execute(sql, values).fetchall()
