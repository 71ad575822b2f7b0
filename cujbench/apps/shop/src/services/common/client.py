"""Calls to other services and to partners."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import aiohttp
from opentelemetry import propagate
from opentelemetry.trace import SpanKind

from . import settings, telemetry
from .errors import UpstreamError, UpstreamTimeoutError

RETRY_PAUSE = 0.1

log = logging.getLogger(__name__)
_sessions: list[aiohttp.ClientSession] = []


@asynccontextmanager
async def connections() -> AsyncIterator[None]:
    """Hold the process's connection pool open."""
    async with aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as session:
        _sessions.append(session)
        yield


@dataclass(frozen=True)
class Peer:
    """A service that we call. Its address is in `<NAME>_URL`."""

    name: str
    timeout_setting: str

    async def get(self, path: str, **query: str) -> Any:
        """GET, with one more try after a transient error other than a timeout."""
        try:
            return await self._send("GET", path, query=query)
        except UpstreamError as error:
            if not error.transient or isinstance(error, UpstreamTimeoutError):
                raise
            log.warning("Retrying GET %s: %s", path, error)
        await asyncio.sleep(RETRY_PAUSE)
        return await self._send("GET", path, query=query)

    async def post(self, path: str, body: object, headers: Mapping[str, str] | None = None) -> Any:
        """POST once: only the caller knows whether it is safe to repeat."""
        return await self._send("POST", path, body=body, headers=headers)

    async def _send(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, str] | None = None,
        body: object = None,
        headers: Mapping[str, str] | None = None,
    ) -> Any:
        url = os.environ[f"{self.name.upper().replace('-', '_')}_URL"] + path
        limit = settings.seconds(self.timeout_setting)
        attributes = {"http.request.method": method, "peer.service": self.name, "url.path": path}
        with telemetry.span(f"{method} {self.name}", attributes, SpanKind.CLIENT) as span:
            outgoing = dict(headers or {})
            propagate.inject(outgoing)
            try:
                async with asyncio.timeout(limit):
                    response = await _sessions[-1].request(
                        method, url, params=query, json=body, headers=outgoing
                    )
                    await response.read()
            except TimeoutError:
                raise UpstreamTimeoutError(self.name, f"gave no answer in {limit:g}s") from None
            except aiohttp.ClientError as error:
                raise UpstreamError(self.name, f"is unreachable ({type(error).__name__})") from None
            span.set_attribute("http.response.status_code", response.status)
            if not response.ok:
                problem = f"answered {response.status}: {(await response.text())[:160]}"
                raise UpstreamError(self.name, problem, response.status)
            return await response.json()
