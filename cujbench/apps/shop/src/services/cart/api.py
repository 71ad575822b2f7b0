"""The cart's routes. A cart's id is its shopper's session id."""

import logging

from aiohttp import web

from ..common import settings
from ..common.errors import ApiError
from ..common.server import currency_of, read_json, session_id
from . import pricing, store

log = logging.getLogger(__name__)
routes = web.RouteTableDef()


async def _show(request: web.Request, cart_id: str) -> web.Response:
    cart = await store.load(cart_id)
    return web.json_response(await pricing.view(cart, currency_of(request)))


async def _set_quantity(cart_id: str, sku: str, quantity: int) -> None:
    limit = settings.integer("cart.max_line_quantity")
    if not 0 <= quantity <= limit:
        raise ApiError(422, "invalid_quantity", f"You can order up to {limit} of each product.")
    await store.put(cart_id, sku, quantity)
    log.info("Cart %s now has %d of %s", cart_id, quantity, sku)


@routes.get("/api/cart")
async def show(request: web.Request) -> web.Response:
    return await _show(request, session_id(request))


@routes.post("/api/cart/items")
async def add(request: web.Request) -> web.Response:
    body = await read_json(request, sku=str, quantity=int)
    cart = await store.load(session_id(request))
    held = cart.quantities.get(body["sku"], 0)
    await _set_quantity(cart.id, body["sku"], held + body["quantity"])
    return await _show(request, cart.id)


@routes.put("/api/cart/items/{sku}")
async def update(request: web.Request) -> web.Response:
    body = await read_json(request, quantity=int)
    cart_id = session_id(request)
    await _set_quantity(cart_id, request.match_info["sku"], body["quantity"])
    return await _show(request, cart_id)


@routes.get("/internal/carts/{id}")
async def lookup(request: web.Request) -> web.Response:
    return await _show(request, request.match_info["id"])


@routes.post("/internal/carts/{id}/empty")
async def empty(request: web.Request) -> web.Response:
    await store.empty(request.match_info["id"])
    return web.json_response({})
