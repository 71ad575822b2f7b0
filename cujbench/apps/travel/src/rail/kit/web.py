"""Routing, and a thread per request."""

import json
import os
import re
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qsl

from . import otlp
from .config import option
from .observe import log, span

Json = dict[str, Any]
SORRY = "Sorry, we could not do that just now."


class RefusalError(Exception):
    """An answer other than success, in words that a traveller may read."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


@dataclass
class Request:
    headers: Message
    body: bytes
    params: dict[str, str]

    def __getitem__(self, name: str) -> Any:
        """A required value from the path, the query or the JSON body."""
        with suppress(ValueError, KeyError, TypeError):
            return self.params[name] if name in self.params else json.loads(self.body)[name]
        raise RefusalError(400, f"The request has no {name}.")

    def cookie(self, name: str) -> str:
        morsel = SimpleCookie(self.headers.get("Cookie", "")).get(name)
        return morsel.value if morsel else ""

    @property
    def token(self) -> str:
        """The member's pass: a cookie from a browser, a bearer token from a service."""
        bearer = self.headers.get("Authorization", "").removeprefix("Bearer ")
        return bearer or self.cookie("member")


@dataclass
class Reply:
    body: bytes
    content_type: str = "application/json"
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


View = Callable[[Request], Json | Reply]


class App:
    def __init__(self) -> None:
        self._views: dict[tuple[str, str], View] = {}

    def on(self, method: str, route: str) -> Callable[[View], View]:
        return lambda view: self._views.setdefault((method, route), view)

    def match(self, method: str, path: str) -> tuple[str, View, dict[str, str]]:
        for (verb, route), view in self._views.items():
            found = re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", route), path)
            if found and verb == method:
                return route, view, found.groupdict()
        return "*", _not_found, {}


def _not_found(_: Request) -> Reply:
    raise RefusalError(404, "There is nothing here.")


def _run(view: View, request: Request, route: str) -> Reply:
    try:
        size = sum(len(name) + len(value) for name, value in request.headers.items())
        if size > option("max_header_bytes"):
            raise RefusalError(431, f"Request headers of {size} bytes are too large.")
        result = view(request)
        return result if isinstance(result, Reply) else Reply(json.dumps(result).encode())
    except RefusalError as refusal:
        status, detail = refusal.status, str(refusal)
        log("WARN", "request.refused", route=route, status=status, detail=detail)
    except Exception as error:
        status, detail = 500, SORRY
        log("ERROR", "request.crashed", error, route=route)
    return Reply(json.dumps({"detail": detail}).encode(), status=status)


def _answer(app: App, method: str, target: str, headers: Message, body: bytes) -> Reply:
    path, _, query = target.partition("?")
    if path == "/ready":
        return Reply(b"{}")
    route, view, params = app.match(method, path)
    labels: dict[str, object] = {"http.request.method": method, "http.route": route}
    attributes = labels | {"url.path": path, "url.query": query}
    request, started = Request(headers, body, dict(parse_qsl(query)) | params), time.monotonic()
    attributes["enduser.authenticated"] = "yes" if request.token else "no"
    with span(f"{method} {route}", "server", attributes, headers.get("traceparent", "")) as served:
        reply = _run(view, request, route)
        labels["http.response.status_code"] = attributes["http.response.status_code"] = reply.status
        attributes["http.response.body.size"] = len(reply.body)
        attributes["http.response.header.content-type"] = reply.content_type
        for name in reply.headers.keys() - {"Set-Cookie"}:
            attributes[f"http.response.header.{name.lower()}"] = reply.headers[name]
        served.failure = f"HTTP {reply.status}" if reply.status >= 500 else None
    otlp.timings.put((labels, time.monotonic() - started))
    reply.headers["Server-Timing"] = f'traceparent;desc="{served.traceparent}"'
    return reply


class _Server(ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 64


def serve(app: App) -> None:
    """Answer requests until SIGTERM."""

    class Handler(BaseHTTPRequestHandler):
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            reply = _answer(app, self.command, self.path, self.headers, body)
            usual = {"Content-Type": reply.content_type, "Cache-Control": "no-store"}
            self.send_response_only(reply.status)
            self.send_header("Content-Length", str(len(reply.body)))
            for name, value in (usual | reply.headers).items():
                self.send_header(name, value)
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(reply.body)

        do_POST = do_PUT = do_GET

    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    server = _Server(("127.0.0.1", int(os.environ["PORT"])), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    exporter = threading.Thread(target=otlp.export_until, args=[stop])
    log("INFO", "service.started", release=os.environ["RELEASE"])
    exporter.start()
    exporter.join()
