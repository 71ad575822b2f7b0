"""The HTTP server that each service runs."""

import asyncio
import json
import logging
import os
import signal
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from opentelemetry import propagate
from opentelemetry.trace import SpanKind, StatusCode

from . import client, telemetry
from .errors import ApiError, UpstreamError, UpstreamTimeoutError

Json = dict[str, Any]
TRY_AGAIN = "Something went wrong on our side. Please try again."

log = logging.getLogger(__name__)
_duration = telemetry.meter.create_histogram(
    "http.server.request.duration", "s", explicit_bucket_boundaries_advisory=[0.05, 0.25, 1, 5]
)
_tasks: set[asyncio.Task[None]] = set()


def session_id(request: web.Request) -> str:
    if not (sid := request.cookies.get("sid")):
        raise ApiError(400, "no_session", "Please enable cookies and reload the page.")
    return sid


def currency_of(request: web.Request) -> str:
    """Services pass the currency in the query; browsers keep it in a cookie."""
    return request.query.get("currency") or request.cookies.get("currency", "EUR")


async def read_json(request: web.Request, **fields: type) -> Json:
    """The request's body, which must have the given fields with the given types."""
    try:
        body = await request.json()
    except json.JSONDecodeError:
        body = None
    if not isinstance(body, dict):
        raise ApiError(400, "bad_request", "The request must be a JSON object.")
    if not all(isinstance(body.get(name), kind) for name, kind in fields.items()):
        raise ApiError(422, "invalid_request", "Some details are missing or not valid.")
    return body


def spawn(job: Coroutine[Any, Any, None]) -> None:
    """Run a job in the background, until it ends or the service stops."""
    task = asyncio.create_task(job)
    _tasks.add(task)
    task.add_done_callback(_finished)


def _finished(task: asyncio.Task[None]) -> None:
    _tasks.discard(task)
    if not task.cancelled() and (error := task.exception()):
        log.error("Background job failed", exc_info=error)


def _problem(status: int, code: str, message: str) -> web.Response:
    return web.json_response({"error": code, "message": message}, status=status)


async def _answer(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except ApiError as error:
        return _problem(error.status, error.code, str(error))
    except web.HTTPException as error:
        return _problem(error.status, error.reason.lower().replace(" ", "_"), error.reason)
    except UpstreamError as error:
        log.exception("%s %s failed: %s", request.method, request.path, error)
        if isinstance(error, UpstreamTimeoutError):
            return _problem(504, "gateway_timeout", TRY_AGAIN)
        return _problem(502, "bad_gateway", TRY_AGAIN)
    except Exception:
        log.exception("Unhandled error in %s %s", request.method, request.path)
        return _problem(500, "internal_error", TRY_AGAIN)


@web.middleware
async def _observe(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.path == "/healthz":
        return await handler(request)
    resource = request.match_info.route.resource
    route = resource.canonical if resource else "unmatched"
    labels = {"http.request.method": request.method, "http.route": route}
    attributes = {**labels, "url.path": request.path, "url.query": request.query_string}
    parent = propagate.extract(request.headers)
    started = time.monotonic()
    with telemetry.span(f"{request.method} {route}", attributes, SpanKind.SERVER, parent) as span:
        response = await _answer(request, handler)
        span.set_attribute("http.response.status_code", response.status)
        span.set_attribute("http.response.body.size", response.content_length or 0)
        span.set_attribute("http.response.header.content-type", response.content_type)
        if response.status >= 500:
            span.set_status(StatusCode.ERROR)
        context: dict[str, str] = {}
        propagate.inject(context)
    response.headers["Server-Timing"] = f'traceparent;desc="{context["traceparent"]}"'
    response.headers.setdefault("Cache-Control", "no-store")
    outcome = {**labels, "http.response.status_code": str(response.status)}
    _duration.record(time.monotonic() - started, outcome)
    return response


async def _health(_: web.Request) -> web.Response:
    return web.Response(text="ok")


async def _serve(
    routes: Iterable[web.AbstractRouteDef], start: Callable[[], Awaitable[None]] | None
) -> None:
    stopping = asyncio.Event()
    for signum in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(signum, stopping.set)
    app = web.Application(middlewares=[_observe])
    app.add_routes([web.get("/healthz", _health), *routes])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
    async with client.connections():
        if start:
            await start()
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", int(os.environ["PORT"])).start()
        log.info("Ready to serve")
        await stopping.wait()
        await runner.cleanup()
        for task in _tasks:
            task.cancel()
        await asyncio.gather(*_tasks, return_exceptions=True)


def run(
    service: str,
    routes: Iterable[web.AbstractRouteDef],
    start: Callable[[], Awaitable[None]] | None = None,
) -> None:
    """Await `start`, then serve `routes` until the process is told to stop."""
    telemetry.configure(service)
    asyncio.run(_serve(routes, start))
