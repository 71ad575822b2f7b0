"""Trains, their running and their seats."""

from ..kit.web import App, Json, RefusalError, Request
from . import schedule, seating

TRACKED_BRANDS = ("IC", "EX")

schedule.publish("a", "b")
seating.open_for_sale()
app = App()


@app.on("GET", "/api/stations")
def stations(_: Request) -> Json:
    return {"stations": [{"code": code, "name": name} for code, name in schedule.STATIONS.items()]}


@app.on("GET", "/api/running/{train}")
def running(request: Request) -> Json:
    if not request["train"].startswith(TRACKED_BRANDS):
        raise RefusalError(404, "This train does not report its position.")
    return {"status": "On time"}


@app.on("GET", "/api/seats")
def seats(request: Request) -> Json:
    return {"seats": seating.plan(request["train"], request["day"])}


@app.on("GET", "/internal/trains")
def trains(request: Request) -> Json:
    return {"trains": schedule.between(request["from"], request["to"])}


@app.on("GET", "/internal/trains/{train}")
def train(request: Request) -> Json:
    return schedule.by_id(request["train"])


@app.on("POST", "/internal/claims")
def claim(request: Request) -> Json:
    return {"claim": seating.claim(request["train"], request["day"], request["places"])}


@app.on("PUT", "/internal/claims/{claim}/seat")
def assign(request: Request) -> Json:
    seating.assign(int(request["claim"]), request["seat"])
    return {}


@app.on("POST", "/internal/claims/{claim}/confirmation")
def confirm(request: Request) -> Json:
    seating.confirm(int(request["claim"]))
    return {}
