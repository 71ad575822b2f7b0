"""From a chosen train to a ticket, and back."""

import secrets

from ..kit.config import option
from ..kit.observe import log
from ..kit.peers import PeerError, ask
from ..kit.web import App, Json, RefusalError, Request
from . import records

SEAT_FEE = 400

records.open_books()
app = App()


@app.on("POST", "/api/holds")
def create_hold(request: Request) -> Json:
    _check_origin(request)
    trip = {name: request[name] for name in ("train", "day", "class", "passengers")}
    if trip["passengers"] > option("max_passengers"):
        raise RefusalError(422, "Please book large groups at a station.")
    quote = ask("fares", "POST", "/internal/quotes", trip, request.token)
    places = {"train": trip["train"], "day": trip["day"], "places": trip["passengers"]}
    claim = ask("timetable", "POST", "/internal/claims", places)
    hold = {"id": secrets.token_hex(8), "seat": None, "total": quote["cents"]}
    return records.save_hold(trip | quote | claim | hold)


@app.on("GET", "/api/holds/{hold}")
def read_hold(request: Request) -> Json:
    return records.hold(request["hold"])


@app.on("PUT", "/api/holds/{hold}/seat")
def choose_seat(request: Request) -> Json:
    _check_origin(request)
    hold, seat = records.hold(request["hold"]), {"seat": request["seat"]}
    ask("timetable", "PUT", f"/internal/claims/{hold['claim']}/seat", seat)
    return records.save_hold(hold | seat | {"total": hold["cents"] + SEAT_FEE})


@app.on("POST", "/api/tickets")
def buy(request: Request) -> Json:
    _check_origin(request)
    hold = records.hold(request["hold"])
    ask("timetable", "POST", f"/internal/claims/{hold['claim']}/confirmation")
    charge = {"cents": hold["total"], "method": request["method"]}
    payment = ask("wallet", "POST", "/internal/payments", charge, request.token)
    ticket = records.issue(hold, payment["member"])
    _award_points(hold["total"], request.token)
    log("INFO", "ticket.issued", reference=ticket["reference"], cents=ticket["paid"])
    return ticket


@app.on("GET", "/api/tickets")
def tickets(request: Request) -> Json:
    return {"tickets": records.tickets(_member(request))[: option("tickets_shown")]}


@app.on("GET", "/api/refunds/{reference}")
def refund_terms(request: Request) -> Json:
    return _terms(request)


@app.on("POST", "/api/refunds/{reference}")
def refund(request: Request) -> Json:
    _check_origin(request)
    terms = _terms(request)
    ask("wallet", "POST", "/internal/credits", {"cents": terms["refund"]}, request.token)
    records.cancel(request["reference"])
    log("INFO", "ticket.refunded", reference=request["reference"], cents=terms["refund"])
    return terms


def _check_origin(request: Request) -> None:
    echoed = request.headers.get("X-XSRF-Token", "")
    if not echoed or echoed != request.cookie("xsrf"):
        log("WARN", "origin.unproven", header="different" if echoed else "absent")
        raise RefusalError(403, "Please reload the page and try again.")


def _member(request: Request) -> str:
    if not request.token:
        raise RefusalError(401, "Please sign in.")
    return str(ask("wallet", "GET", "/internal/member", token=request.token)["number"])


def _terms(request: Request) -> Json:
    ticket = records.valid_ticket(_member(request), request["reference"])
    return dict(ask("fares", "POST", "/internal/refund-terms", ticket, request.token))


def _award_points(cents: int, token: str) -> None:
    try:
        ask("wallet", "POST", "/internal/points", {"points": cents // 100}, token)
    except PeerError as error:
        log("ERROR", "points.not_awarded", error)
