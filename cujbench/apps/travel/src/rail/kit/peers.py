"""Calls from one service to another."""

import json
import os
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import Any

from .config import SERVICE, option
from .observe import log, span


class PeerError(Exception):
    """`status` is 0 where no answer came."""

    def __init__(self, peer: str, status: int, what: str) -> None:
        super().__init__(f"{peer} {what}")
        self.status = status


def ask(peer: str, method: str, target: str, body: object = None, token: str = "") -> Any:
    """The peer's JSON answer. A read that meets a server error is tried once more."""
    try:
        return _once(peer, method, target, body, token)
    except PeerError as error:
        if method != "GET" or error.status < 500:
            raise
        log("WARN", "peer.retry", peer=peer, status=error.status)
        return _once(peer, method, target, body, token)


def _once(peer: str, method: str, target: str, body: object, token: str) -> Any:
    attributes: dict[str, object] = {
        "peer.service": peer,
        "http.request.method": method,
        "url.path": target.partition("?")[0],
    }
    link = HTTPConnection(os.environ[f"{peer.upper()}_ADDRESS"], timeout=option("peer_timeout_s"))
    with span(f"ask {peer}", "client", attributes) as call, closing(link):
        headers = {"traceparent": call.traceparent, "X-Caller": SERVICE}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        try:
            link.request(method, target, None if body is None else json.dumps(body), headers)
            response = link.getresponse()
            content = response.read()
        except (OSError, HTTPException) as error:
            raise PeerError(peer, 0, f"gave no answer: {error}") from error
        attributes["http.response.status_code"] = response.status
        if response.status >= 400:
            raise PeerError(peer, response.status, f"answered {response.status}")
        return json.loads(content)
