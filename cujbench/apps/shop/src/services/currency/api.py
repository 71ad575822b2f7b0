"""The currencies on offer, and conversion from euro cents."""

from aiohttp import web

from ..common.errors import ApiError
from . import quota, rates

routes = web.RouteTableDef()


@routes.get("/api/currencies")
async def currencies(_: web.Request) -> web.Response:
    offered = [{"code": code, "exponent": places} for code, places in rates.EXPONENTS.items()]
    return web.json_response({"currencies": offered})


@routes.get("/internal/convert")
async def convert(request: web.Request) -> web.Response:
    quota.admit()
    currency = request.query["to"]
    if currency not in rates.EXPONENTS:
        raise ApiError(422, "unknown_currency", f"We do not sell in {currency}.")
    rate = (await rates.current())[currency]
    cents = [int(amount) for amount in request.query["amounts"].split(",")]
    return web.json_response({"amounts": [rates.convert(each, rate, currency) for each in cents]})
