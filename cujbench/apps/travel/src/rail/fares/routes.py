"""Offers for the planner; quotes and refund terms for booking."""

from urllib.parse import urlencode

from ..kit.config import option
from ..kit.observe import log
from ..kit.peers import PeerError, ask
from ..kit.web import App, Json, Request
from . import batching, tariff

app = App()


@app.on("GET", "/api/offers")
def offers(request: Request) -> Json:
    query = urlencode({"from": request["from"], "to": request["to"]})
    trains = ask("timetable", "GET", f"/internal/trains?{query}")["trains"]
    card = _railcard(request)
    found = [train | _fare(request, train, card) for train in trains[: option("max_offers")]]
    return {"offers": found, "railcard": card}


@app.on("POST", "/internal/quotes")
def quote(request: Request) -> Json:
    train, card = batching.train(request["train"]), _railcard(request)
    total = _fare(request, train, card)["cents"] * request["passengers"]
    railcard = card["name"] if card else None
    log("INFO", "quote.made", train=train["id"], passengers=request["passengers"], cents=total)
    return {"train": train, "cents": total, "railcard": railcard}


@app.on("POST", "/internal/refund-terms")
def refund_terms(request: Request) -> Json:
    return tariff.refund(batching.train(request["train"]), request["paid"])


def _fare(request: Request, train: Json, card: Json | None) -> Json:
    percent_off = card["percent_off"] if card else 0
    return tariff.fare(train, request["day"], request["class"], percent_off)


def _railcard(request: Request) -> Json | None:
    """Selling at the full fare is better than not selling."""
    if not request.token:
        return None
    try:
        member = ask("wallet", "GET", "/internal/member", token=request.token)
    except PeerError as error:
        log("ERROR", "railcard.unavailable", error)
        return None
    return dict(member["railcard"])
