"""Turns the messages of order_placed.schema.json into orders."""

import json
import logging
from pathlib import Path

from ..common.database import Database
from ..common.queue import Queue
from ..common.server import Json, spawn

log = logging.getLogger(__name__)
db = Database("orders")
queue = Queue("order-queue", owner="orders")


async def start() -> None:
    db.open(Path(__file__).with_name("schema.sql").read_text())
    queue.open()
    spawn(queue.consume(confirm_order))


async def confirm_order(event: Json) -> None:
    address = event["address"]
    order = {
        "id": event["order_id"],
        "status": "confirmed",
        "ship_to": f"{address['street']}, {address['postcode']}, {address['country']}",
        "lines": event["lines"],
        "delivery": event["delivery"],
        "payment": event["payment"],
    }
    row = (order["id"], event["session_id"], event["email"], json.dumps(order, indent=2))
    await db.query("INSERT OR IGNORE INTO orders VALUES (?, ?, ?, ?)", *row)
    log.info("Confirmed %s", order["id"])
