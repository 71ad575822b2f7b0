"""The card gateway."""

import asyncio
import logging
import secrets

from ..common import settings
from ..common.client import Peer
from ..common.errors import UpstreamError
from ..common.server import Json

log = logging.getLogger(__name__)
gateway = Peer("card-gateway", "payment.upstream_timeout_ms")


def _headers() -> dict[str, str]:
    return {
        "Api-Version": settings.text("payment.gateway_api_version"),
        "Idempotency-Key": secrets.token_hex(8),
    }


async def capture(order_id: str, card: str, total: Json) -> Json:
    """Take `total` from the card, and return the gateway's receipt."""
    body = {"reference": order_id, "card": card, **total}
    headers = _headers()
    attempt = 1
    while True:
        try:
            receipt: Json = await gateway.post("/charges", body, headers)
        except UpstreamError as error:
            if not error.transient or attempt >= settings.integer("payment.max_attempts"):
                raise
            log.warning("Attempt %d for %s failed: %s", attempt, order_id, error)
            await asyncio.sleep(settings.seconds("payment.retry_backoff_ms") * attempt)
            attempt += 1
        else:
            return receipt
