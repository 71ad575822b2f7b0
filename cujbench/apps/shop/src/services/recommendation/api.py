"""Suggestions for the product page and the cart."""

import logging

from aiohttp import web

from ..common import settings
from ..common.client import Peer
from ..common.server import currency_of
from . import ranking

log = logging.getLogger(__name__)
routes = web.RouteTableDef()
catalog = Peer("catalog", "recommendation.upstream_timeout_ms")


@routes.get("/api/recommendations")
async def recommendations(request: web.Request) -> web.Response:
    found = await catalog.get("/internal/products", currency=currency_of(request))
    products = found["products"]
    seen = request.query.get("seen", "").split(",")
    if sku := request.query.get("sku"):
        ranked = ranking.related(products, sku, seen)
    else:
        ranked = ranking.extras(products, seen)
    chosen = ranked[: settings.integer("recommendation.max_results")]
    log.info("Suggested %d of %d products", len(chosen), len(products))
    return web.json_response({"products": chosen})
