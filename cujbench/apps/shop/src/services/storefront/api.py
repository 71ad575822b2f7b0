"""The page, its assets and its public settings."""

import secrets
from pathlib import Path

from aiohttp import web

from ..common import files, settings

WEB = Path(__file__).parents[2] / "web"
BANNERS = {
    "returns": "Free returns for 60 days",
    "repairs": "We repair everything we sell",
    "wrapping": "Gift wrapping on request",
}

routes = web.RouteTableDef()


@routes.get("/")
@routes.get("/{page:search|cart|checkout|sign-in|orders}")
@routes.get("/{page:products|orders}/{id}")
async def page(request: web.Request) -> web.Response:
    response = files.send(WEB, "index.html")
    if "sid" not in request.cookies:
        response.set_cookie("sid", secrets.token_hex(8), httponly=True, samesite="Lax")
    return response


@routes.get("/static/{name:.+}")
async def asset(request: web.Request) -> web.Response:
    return files.send(WEB, request.match_info["name"])


@routes.get("/api/config")
async def config(_: web.Request) -> web.Response:
    banner = BANNERS[settings.text("storefront.banner")]
    return web.json_response({"banner": banner})
