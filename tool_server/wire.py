"""What the server accepts from the network, and how it answers."""

import codecs
import ipaddress
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from cujbench.errors import explain
from cujbench.tools import ToolError, encode

MAX_BODY_BYTES = 2**20

M = TypeVar("M", bound=BaseModel)


def answer(result: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(encode(result), status, headers, "application/json")


async def read_object(request: Request) -> dict[str, Any]:
    """The body as a JSON object, whatever its Content-Type says: `curl -d` sends a form's."""
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > MAX_BODY_BYTES:
                raise ToolError(f"The body is over the limit of {MAX_BODY_BYTES:,} bytes.", 413)
        value = from_json(data.removeprefix(codecs.BOM_UTF8).strip() or "{}", allow_inf_nan=False)
    except ClientDisconnect:
        raise ToolError("The body was cut off.") from None
    except ValueError as error:
        raise ToolError(f"The body is not UTF-8 JSON: {error}.") from None
    if not isinstance(value, dict):
        raise ToolError("The body must be a JSON object of names and values.", 422)
    return value


async def read_model(request: Request, model: type[M]) -> M:
    try:
        return model.model_validate(await read_object(request))
    except ValidationError as error:
        raise ToolError(explain(error)[:3000], 422) from None


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass
class SameOrigin:
    """Keeps other sites' pages out. Where no token does, it also stops DNS rebinding."""

    app: ASGIApp
    loopback_only: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (answer({"error": refusal}, 403) if refusal else self.app)(scope, receive, send)

    def _refusal(self, headers: Headers) -> str | None:
        host = headers.get("host", "")
        if "origin" in headers and headers["origin"].partition("://")[2] != host:
            return "Requests from another site's page are refused."
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        if self.loopback_only and not is_loopback(name):
            return "Without --token the server answers only to a loopback name, such as localhost."
        return None
