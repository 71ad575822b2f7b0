"""Signing in and out, and telling other services who is signed in."""

import logging

from aiohttp import web

from ..common.errors import ApiError
from ..common.server import read_json, spawn
from . import profiles, tokens

log = logging.getLogger(__name__)
routes = web.RouteTableDef()


@routes.post("/api/account/session")
async def sign_in(request: web.Request) -> web.Response:
    body = await read_json(request, email=str, password=str)
    email = body["email"].strip().lower()
    account_id = await profiles.authenticate(email, body["password"])
    if account_id is None:
        log.warning("Sign-in refused: wrong email or password")
        raise ApiError(401, "wrong_credentials", "That email and password do not match.")
    spawn(profiles.sync_points(account_id))
    log.info("Account %d signed in", account_id)
    response = web.json_response({"email": email})
    response.set_cookie("auth", tokens.issue(account_id), httponly=True, samesite="Lax")
    return response


@routes.delete("/api/account/session")
async def sign_out(_: web.Request) -> web.Response:
    response = web.json_response({})
    response.del_cookie("auth")
    return response


@routes.post("/internal/identify")
async def identify(request: web.Request) -> web.Response:
    body = await read_json(request)
    try:
        account_id = tokens.verify(body.get("token") or "")
    except tokens.InvalidTokenError as error:
        log.info("Token not accepted: %s", error)
        raise ApiError(401, "invalid_token", "The token is not valid.") from None
    return web.json_response(await profiles.load(account_id))
