"""The catalog's routes. A product has the shape of product.schema.json."""

import logging
from pathlib import Path

from aiohttp import web

from ..common import files, settings
from ..common.errors import ApiError
from ..common.server import currency_of, read_json
from . import products

MEDIA = Path(__file__).with_name("media")

log = logging.getLogger(__name__)
routes = web.RouteTableDef()


@routes.get("/api/products")
async def listing(request: web.Request) -> web.Response:
    rows = (await products.everything())[: settings.integer("catalog.page_size")]
    return web.json_response({"products": await products.priced(rows, currency_of(request))})


@routes.get("/api/products/{sku}")
async def detail(request: web.Request) -> web.Response:
    rows = [row for row in await products.everything() if row["sku"] == request.match_info["sku"]]
    if not rows:
        raise ApiError(404, "unknown_product", "We no longer sell this product.")
    [product] = await products.priced(rows, currency_of(request))
    return web.json_response(product)


@routes.get("/api/search")
async def search(request: web.Request) -> web.Response:
    text = request.query.get("q", "")
    rows = await products.matching(text, settings.integer("catalog.page_size"))
    if not rows:
        log.info("No results for %r", text)
    return web.json_response({"products": await products.priced(rows, currency_of(request))})


@routes.get("/media/{name}")
async def image(request: web.Request) -> web.Response:
    try:
        return files.send(MEDIA, request.match_info["name"])
    except web.HTTPNotFound:
        log.warning("No image named %s", request.match_info["name"])
        raise


@routes.get("/internal/products")
async def lookup(request: web.Request) -> web.Response:
    rows = await products.everything()
    if skus := request.query.get("skus"):
        rows = [row for row in rows if row["sku"] in skus.split(",")]
    return web.json_response({"products": await products.priced(rows, currency_of(request))})


@routes.post("/internal/reservations")
async def reserve(request: web.Request) -> web.Response:
    body = await read_json(request, order_id=str, quantities=dict)
    await products.reserve(body["order_id"], body["quantities"])
    return web.json_response({"order_id": body["order_id"]}, status=201)
