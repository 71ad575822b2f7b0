"""Payment methods, charges and the ledger."""

import json
import logging

from aiohttp import web

from ..common.database import Database
from ..common.errors import ApiError
from ..common.server import read_json
from . import gateway

SCHEMA = "CREATE TABLE IF NOT EXISTS ledger (order_id TEXT PRIMARY KEY, receipt TEXT)"
CARDS = {"visa": "Visa ending 4242", "mastercard": "Mastercard ending 4444"}

log = logging.getLogger(__name__)
routes = web.RouteTableDef()
db = Database("payment")


async def start() -> None:
    db.open(SCHEMA)


@routes.get("/api/payment/methods")
async def methods(_: web.Request) -> web.Response:
    offered = [{"id": card, "label": label} for card, label in CARDS.items()]
    return web.json_response({"methods": offered})


@routes.post("/internal/charges")
async def charge(request: web.Request) -> web.Response:
    body = await read_json(request, order_id=str, card=str, total=dict)
    if body["card"] not in CARDS:
        raise ApiError(422, "unknown_card", "We do not take this card.")
    receipt = await gateway.capture(body["order_id"], body["card"], body["total"])
    await db.query("INSERT INTO ledger VALUES (?, ?)", body["order_id"], json.dumps(receipt))
    paid = {"amount": receipt["amount_captured"], "currency": receipt["currency"]}
    log.info("Captured %d %s for %s", paid["amount"], paid["currency"], body["order_id"])
    return web.json_response({"paid": paid, "method": CARDS[body["card"]]}, status=201)
