"""The checkout's route."""

from aiohttp import web

from ..common.server import currency_of, read_json, session_id
from . import order

FIELDS = ("email", "street", "postcode", "country", "delivery", "card")

routes = web.RouteTableDef()


@routes.post("/api/checkout")
async def checkout(request: web.Request) -> web.Response:
    body = await read_json(request, **dict.fromkeys(FIELDS, str))
    form = order.Form(**{name: body[name].strip() for name in FIELDS})
    order_id = await order.place(session_id(request), currency_of(request), form)
    return web.json_response({"order_id": order_id}, status=201)
