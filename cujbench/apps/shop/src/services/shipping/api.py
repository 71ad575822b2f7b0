"""Delivery quotes for a cart."""

from aiohttp import web

from ..common import settings
from ..common.client import Peer
from ..common.errors import ApiError
from ..common.server import Json, currency_of, session_id
from . import carrier
from .parcel import pack

COUNTRIES = {"DE", "FR", "NL", "GB", "US"}

routes = web.RouteTableDef()
carts = Peer("cart", "shipping.upstream_timeout_ms")
currency_service = Peer("currency", "shipping.upstream_timeout_ms")


def _option(service: Json, amount: int, currency: str) -> Json:
    return {
        "id": service["code"],
        "name": service["code"].capitalize(),
        "days": service["transit_days"] + settings.integer("shipping.handling_days"),
        "price": {"amount": amount, "currency": currency},
    }


async def _quote(request: web.Request, cart_id: str) -> web.Response:
    country, postcode = request.query.get("country", ""), request.query.get("postcode", "")
    if country not in COUNTRIES or not postcode:
        raise ApiError(422, "invalid_address", "We cannot deliver to this address.")
    currency = currency_of(request)
    cart = await carts.get(f"/internal/carts/{cart_id}", currency=currency)
    services = await carrier.rates(pack(cart["lines"]), country, postcode)
    amounts = [service["cents"] for service in services]
    if currency != "EUR":
        listed = ",".join(map(str, amounts))
        converted = await currency_service.get("/internal/convert", amounts=listed, to=currency)
        amounts = converted["amounts"]
    options = [_option(*pair, currency) for pair in zip(services, amounts, strict=True)]
    return web.json_response({"options": options})


@routes.get("/api/shipping/quotes")
async def quotes(request: web.Request) -> web.Response:
    return await _quote(request, session_id(request))


@routes.get("/internal/quotes")
async def lookup(request: web.Request) -> web.Response:
    return await _quote(request, request.query["cart"])
