"""An order's status, and a customer's past orders."""

import json

from aiohttp import web

from ..common import settings
from ..common.client import Peer
from ..common.errors import ApiError, UpstreamError
from ..common.server import session_id
from .worker import db, queue

routes = web.RouteTableDef()
accounts = Peer("account", "orders.upstream_timeout_ms")


async def _customer(request: web.Request) -> str:
    try:
        profile = await accounts.post("/internal/identify", {"token": request.cookies.get("auth")})
    except UpstreamError as error:
        if error.status == 401:
            raise ApiError(401, "unauthorized", "Please sign in to see your orders.") from None
        raise
    return str(profile["email"])


@routes.get("/api/orders")
async def history(request: web.Request) -> web.Response:
    rows = await db.query(
        "SELECT document FROM orders WHERE email = ? ORDER BY rowid DESC LIMIT ?",
        await _customer(request),
        settings.integer("orders.history_limit"),
    )
    return web.json_response({"orders": [json.loads(row["document"]) for row in rows]})


@routes.get("/api/orders/{id}")
async def detail(request: web.Request) -> web.Response:
    order_id = request.match_info["id"]
    # The worker stores an order before it drops the message, so look at the queue first.
    if queue.holds(order_id):
        return web.json_response({"id": order_id, "status": "processing"}, status=202)
    for row in await db.query("SELECT * FROM orders WHERE id = ?", order_id):
        if row["session_id"] == session_id(request) or row["email"] == await _customer(request):
            return web.json_response(json.loads(row["document"]))
    raise ApiError(404, "unknown_order", "We cannot find this order.")
