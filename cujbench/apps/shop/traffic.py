"""Background shoppers: `python traffic.py EDGE_URL SEED`.

Each follows one kind of visit over and over, so that every route has a baseline within seconds.
"""

import asyncio
import contextlib
import random
import signal
import sys
from collections.abc import Awaitable, Callable
from typing import Any

import aiohttp

SKUS = ("mug", "kettle", "teapot", "bowl", "lamp", "vase", "planter", "apron")
SEARCHES = ("tea", "linen", "glass", "oak", "sofa")
ADDRESSES = (("DE", "10115"), ("FR", "75011"), ("NL", "1012"), ("GB", "N1 9GU"))
THINK_SECONDS = (0.3, 0.7)
PATIENCE = aiohttp.ClientTimeout(total=5)


class GaveUpError(Exception):
    """The shopper met an error and left."""


class Shopper:
    """One visit, with its own cookies."""

    def __init__(self, session: aiohttp.ClientSession, rng: random.Random) -> None:
        self._session = session
        self.rng = rng

    async def arrive(self, *currencies: str) -> None:
        self._session.cookie_jar.update_cookies({"currency": self.rng.choice(currencies)})
        await self.glance("/")

    async def glance(self, path: str) -> None:
        """Fetch something that the visit can do without."""
        with contextlib.suppress(aiohttp.ClientError, TimeoutError):
            async with self._session.get(path) as response:
                await response.read()

    async def do(self, method: str, path: str, body: object = None, **query: str) -> Any:
        try:
            async with self._session.request(method, path, json=body, params=query) as response:
                response.raise_for_status()
                answer = await response.json()
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise GaveUpError from error
        await self.think()
        return answer

    async def think(self) -> None:
        await asyncio.sleep(self.rng.uniform(*THINK_SECONDS))


async def browse(shopper: Shopper) -> None:
    sku = shopper.rng.choice(SKUS)
    await shopper.arrive("USD", "GBP", "JPY")
    for path in ("/static/shell/main.js", "/api/config", "/api/currencies", "/media/apron.svg"):
        await shopper.glance(path)
    await shopper.do("GET", "/api/products")
    await shopper.do("GET", "/api/search", q=shopper.rng.choice(SEARCHES))
    await shopper.glance(f"/api/recommendations?sku={sku}")
    await shopper.do("GET", f"/api/products/{sku}")
    await shopper.do("POST", "/api/cart/items", {"sku": sku, "quantity": 1})
    await shopper.do("PUT", f"/api/cart/items/{sku}", {"quantity": 2})
    await shopper.do("GET", "/api/cart")


async def buy(shopper: Shopper) -> None:
    country, postcode = shopper.rng.choice(ADDRESSES)
    await shopper.arrive("GBP" if country == "GB" else "EUR")
    await shopper.do("POST", "/api/cart/items", {"sku": shopper.rng.choice(SKUS), "quantity": 1})
    await shopper.glance("/api/payment/methods")
    await shopper.do("GET", "/api/shipping/quotes", country=country, postcode=postcode)
    form = {
        "email": "guest@example.com",
        "street": "2 Example Street",
        "postcode": postcode,
        "country": country,
        "delivery": shopper.rng.choice(("standard", "express")),
        "card": shopper.rng.choice(("visa", "visa", "mastercard")),
    }
    if order := await shopper.do("POST", "/api/checkout", form):
        await shopper.do("GET", f"/api/orders/{order.get('order_id')}")


async def review_orders(shopper: Shopper) -> None:
    await shopper.arrive("EUR")
    password = "kettle-and-mug" if shopper.rng.random() < 0.85 else "kettle"
    credentials = {"email": "member@example.com", "password": password}
    await shopper.do("POST", "/api/account/session", credentials)
    await shopper.do("GET", "/api/orders")
    await shopper.do("GET", "/api/recommendations")
    await shopper.do("GET", "/api/products")


async def keep_visiting(edge: str, seed: str, visit: Callable[[Shopper], Awaitable[None]]) -> None:
    rng = random.Random(f"{seed}:{visit.__name__}")
    while True:
        # The default jar takes no cookies from an IP address.
        jar = aiohttp.CookieJar(unsafe=True)
        async with aiohttp.ClientSession(edge, cookie_jar=jar, timeout=PATIENCE) as session:
            shopper = Shopper(session, rng)
            with contextlib.suppress(GaveUpError):
                await visit(shopper)
            await shopper.think()


async def main(edge: str, seed: str) -> None:
    visits = (browse, buy, review_orders)
    crowd = asyncio.gather(*(keep_visiting(edge, seed, visit) for visit in visits))
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, crowd.cancel)
    with contextlib.suppress(asyncio.CancelledError):
        await crowd


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
