"""Exchange rates against the euro."""

import logging
from decimal import ROUND_HALF_UP, Decimal

from ..common import settings
from ..common.cache import Cache
from ..common.client import Peer

# The number of decimal places in each currency's minor unit.
EXPONENTS = {"EUR": 2, "USD": 2, "GBP": 2, "JPY": 0}

log = logging.getLogger(__name__)
feed = Peer("fx-feed", "currency.upstream_timeout_ms")
cache: Cache[dict[str, Decimal]] = Cache("currency")


async def current() -> dict[str, Decimal]:
    source = settings.text("currency.feed_source")
    return await cache.fetch(f"rates:{source}", lambda: _download(source))


async def _download(source: str) -> dict[str, Decimal]:
    table = await feed.get(f"/feeds/{source}")
    rates = {code: Decimal(rate) for code, rate in table["rates"].items()}
    listed = " ".join(f"{code}={rate}" for code, rate in rates.items())
    log.info("Loaded rates of %s: %s", table["date"], listed)
    return rates


def convert(cents: int, rate: Decimal, currency: str) -> int:
    """Euro cents to the minor unit of `currency`."""
    major = Decimal(cents) / 100 * rate
    return int(major.scaleb(EXPONENTS[currency]).to_integral_value(ROUND_HALF_UP))
