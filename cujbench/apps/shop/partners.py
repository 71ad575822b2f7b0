"""The third parties that the shop calls: card gateway, carrier, rate feeds and CRM.

They export no telemetry and their source is not frozen, as with real partners.
"""

import asyncio
import math
import os
import secrets
import signal
from collections import Counter

from aiohttp import web

GATEWAY_VERSIONS = {"2025-04-30", "2025-10-15"}
RATING_SECONDS = {"contract": 0.02, "contract-eu": 0.03, "negotiated": 1.8, "spot": 9.0}
ZONE_CENTS = {"DE": 490, "FR": 790, "NL": 690, "GB": 1190, "US": 1990}
CENTS_PER_KG = 100
TODAY = {"date": "2026-03-02", "rates": {"USD": "1.1650", "GBP": "0.8700", "JPY": "178.50"}}
FEEDS = {
    "central-bank": TODAY,
    "central-bank-eu2": TODAY,
    "reference": {"date": "2022-09-27", "rates": {"USD": "0.9600", "GBP": "0.8900", "JPY": "139"}},
}
CRM_SECONDS = 8.0
LINGER_SECONDS = 1.5


class Gateway:
    """Charges once for each idempotency key.

    A Mastercard's issuer is slow to confirm: its first charge is taken, yet answered with a 504.
    """

    def __init__(self) -> None:
        self._keys: set[str] = set()
        self._captured: Counter[str] = Counter()

    async def charge(self, request: web.Request) -> web.Response:
        if request.headers["Api-Version"] not in GATEWAY_VERSIONS:
            return web.json_response({"error": "This resource has been retired."}, status=410)
        body, key = await request.json(), request.headers["Idempotency-Key"]
        reference = body["reference"]
        first = reference not in self._captured
        if key not in self._keys:
            self._keys.add(key)
            self._captured[reference] += body["amount"]
        await asyncio.sleep(0.05)
        if first and body["card"] == "mastercard":
            return web.json_response({"error": "The issuer did not confirm in time."}, status=504)
        receipt = {
            "reference": reference,
            "amount_captured": self._captured[reference],
            "currency": body["currency"],
            "signature": secrets.token_hex(256),
        }
        return web.json_response(receipt, status=201)


async def rates(request: web.Request) -> web.Response:
    await asyncio.sleep(RATING_SECONDS[request.match_info["plan"]])
    country = request.query["country"]
    cents = ZONE_CENTS[country] + CENTS_PER_KG * math.ceil(float(request.query["weight"]))
    services = [
        {"code": "standard", "transit_days": 3, "cents": cents},
        {"code": "express", "transit_days": 1, "cents": cents + 700},
    ]
    notices = ["customs checks may add a day"] if country in {"GB", "US"} else []
    return web.json_response({"services": services, "notices": notices})


async def feed(request: web.Request) -> web.Response:
    return web.json_response(FEEDS[request.match_info["name"]])


async def balance(request: web.Request) -> web.Response:
    await asyncio.sleep(CRM_SECONDS)
    return web.json_response({"points": 140 * int(request.match_info["member"])})


async def health(_: web.Request) -> web.Response:
    return web.Response(text="ok")


async def main() -> None:
    app = web.Application()
    app.router.add_get("/healthz", health)
    app.router.add_post("/gateway/charges", Gateway().charge)
    app.router.add_get("/carrier/rates/{plan}", rates)
    app.router.add_get("/fx/feeds/{name}", feed)
    app.router.add_get("/crm/members/{member}/balance", balance)
    stopping = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopping.set)
    runner = web.AppRunner(app, shutdown_timeout=0.05)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", int(os.environ["PORT"])).start()
    await stopping.wait()
    # Outlive the services, or their last calls would be recorded as a partner's outage.
    await asyncio.sleep(LINGER_SECONDS)
    await runner.cleanup()


if __name__ == "__main__":
    asyncio.run(main())
