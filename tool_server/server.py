"""Running the app on a socket: in the foreground, or in a thread."""

import errno
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from fastapi import FastAPI

from cujbench.errors import CujbenchError
from tool_server.wire import is_loopback


def listen(host: str = "127.0.0.1", port: int = 0, token: str | None = None) -> socket.socket:
    """A listening socket; port 0 takes a free one. Beyond loopback it needs a token."""
    if token and not (token.isascii() and token.isprintable() and " " not in token):
        raise CujbenchError("--token must be ASCII letters, digits and punctuation, with no space")
    if not token and not is_loopback(host):
        raise CujbenchError(f"{host} is open to other machines, so it needs --token")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host.strip("[]"), port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CujbenchError(f"port {port} is already in use: choose another --port") from None
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise CujbenchError(f"cannot listen on {host} port {port}: {reason}") from None
    # Connections inherit this. Without it, each answer waits 40 ms between headers and body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(app: FastAPI, listener: socket.socket) -> None:
    """Serve until SIGINT or SIGTERM, then record the episodes that are still open."""
    _server(app).run([listener])


@contextmanager
def serving(app: FastAPI) -> Iterator[str]:
    """Serve on a free loopback port for the length of the block, and yield the base URL."""
    server = _server(app)
    with listen() as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield url_of(listener)  # Until the server is up, connections wait in the backlog.
        finally:
            server.should_exit = True
            thread.join()


def _server(app: FastAPI) -> uvicorn.Server:
    # No access log: a path holds an episode's id, which is that episode's only secret.
    config = uvicorn.Config(
        app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=10
    )
    return uvicorn.Server(config)
