"""The carrier's rating API. It takes kilograms and quotes in euro cents."""

import logging

from ..common import settings
from ..common.client import Peer
from ..common.server import Json
from .parcel import Parcel

log = logging.getLogger(__name__)
carrier = Peer("carrier-api", "shipping.upstream_timeout_ms")


async def rates(parcel: Parcel, country: str, postcode: str) -> list[Json]:
    answer = await carrier.get(
        f"/rates/{settings.text('shipping.rating_plan')}",
        weight=f"{parcel.weight:g}",
        country=country,
        postcode=postcode,
    )
    for notice in answer["notices"]:
        log.warning("Carrier notice: %s", notice)
    services: list[Json] = answer["services"]
    log.info("Rated %s to %s: %s", parcel, country, [each["cents"] for each in services])
    return services
