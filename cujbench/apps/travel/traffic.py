"""Background travellers: `python traffic.py EDGE_URL SEED`.

They travel from Monday to Thursday and are members 7100 and up, so they never take the seat or
spend the credit that a journey counts on.
"""

import json
import random
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from itertools import count
from typing import Any
from urllib.parse import urlencode, urlsplit

STATIONS = ("AMS", "BRU", "CGN", "FRA")
DAYS = ("mon", "tue", "wed", "thu")
PAUSE_S = (0.25, 0.55)
GIVING_UP = (OSError, HTTPException, ValueError, LookupError, TypeError)


class Traveller:
    """One visit. Whatever goes wrong ends it."""

    def __init__(self, edge: str, chance: random.Random, turn: int) -> None:
        self.chance, self.turn, self._edge = chance, turn, edge
        self._cookies = {"xsrf": f"{chance.getrandbits(64):016x}"}

    def fetch(self, method: str, path: str, body: object = None) -> tuple[int, bytes]:
        headers = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in self._cookies.items()),
            "X-XSRF-Token": self._cookies["xsrf"],
        }
        with closing(HTTPConnection(self._edge, timeout=5)) as link:
            link.request(method, path, None if body is None else json.dumps(body), headers)
            response = link.getresponse()
            return response.status, response.read()

    def do(self, method: str, path: str, body: object = None) -> Any:
        status, content = self.fetch(method, path, body)
        if status >= 400:
            raise HTTPException(status)
        time.sleep(self.chance.uniform(*PAUSE_S))
        return json.loads(content)

    def sign_in(self, number: int) -> None:
        if self.chance.random() < 0.2:
            self.fetch("POST", "/api/passes", {"number": number, "pin": "2486"})
        answer = self.do("POST", "/api/passes", {"number": number, "pin": "2468"})
        self._cookies["member"] = answer["pass"]

    def hold(self) -> Any:
        origin, destination = self.chance.sample(STATIONS, 2)
        trip = {"day": self.chance.choice(DAYS), "class": self.chance.choice(("second", "first"))}
        query = urlencode({"from": origin, "to": destination, **trip})
        train = self.chance.choice(self.do("GET", f"/api/offers?{query}")["offers"])["id"]
        self.fetch("GET", f"/api/running/{train}")
        return self.do("POST", "/api/holds", {"train": train, "passengers": 1, **trip})


def guest(traveller: Traveller) -> None:
    for path in ("/", "/ui/checkout/seats.js", "/api/notice", "/api/stations"):
        traveller.fetch("GET", path)
    hold = traveller.hold()
    traveller.fetch("GET", f"/api/holds/{hold['id']}")
    seats = traveller.do("GET", f"/api/seats?train={hold['train']['id']}&day={hold['day']}")
    seat = traveller.chance.choice([each["seat"] for each in seats["seats"] if each["free"]])
    traveller.do("PUT", f"/api/holds/{hold['id']}/seat", {"seat": seat})
    traveller.do("POST", "/api/tickets", {"hold": hold["id"], "method": "card"})


def commuter(traveller: Traveller) -> None:
    traveller.sign_in(7100 + traveller.turn % 50)
    traveller.do("GET", "/api/wallet")
    hold = traveller.hold()
    traveller.do("POST", "/api/tickets", {"hold": hold["id"], "method": "credit"})
    traveller.do("GET", "/api/wallet")


def canceller(traveller: Traveller) -> None:
    traveller.fetch("GET", "/account")
    traveller.sign_in(7150 + traveller.turn % 50)
    reference = traveller.do("GET", "/api/tickets")["tickets"][0]["reference"]
    traveller.do("GET", f"/api/refunds/{reference}")
    traveller.do("POST", f"/api/refunds/{reference}", {})
    traveller.do("GET", "/api/wallet")


def repeat(visit: Callable[[Traveller], None], edge: str, seed: str) -> None:
    chance = random.Random(f"{seed} {visit.__name__}")
    for turn in count():
        with suppress(*GIVING_UP):
            visit(Traveller(edge, chance, turn))
        time.sleep(chance.uniform(*PAUSE_S))


def main(edge_url: str, seed: str) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    for visit in (guest, commuter, canceller):
        arguments = (visit, urlsplit(edge_url).netloc, seed)
        threading.Thread(target=repeat, args=arguments, daemon=True).start()
    threading.Event().wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
