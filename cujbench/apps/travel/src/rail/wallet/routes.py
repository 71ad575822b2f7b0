"""Sign-in and credit for the page; members and payments for the other services."""

from ..kit.config import option
from ..kit.web import App, Json, RefusalError, Request
from . import ledger, members

members.enrol()
app = App()


@app.on("POST", "/api/passes")
def sign_in(request: Request) -> Json:
    return {"pass": members.sign_in(str(request["number"]), str(request["pin"]))}


@app.on("GET", "/api/wallet")
def wallet(request: Request) -> Json:
    number = members.holder(request.token)["number"]
    return ledger.balance(number) | {"railcard": members.RAILCARD}


@app.on("GET", "/internal/member")
def member(request: Request) -> Json:
    _check_caller(request)
    return {"number": members.holder(request.token)["number"], "railcard": members.RAILCARD}


@app.on("POST", "/internal/payments")
def pay(request: Request) -> Json:
    _check_caller(request)
    payer = members.holder(request.token) if request.token else None
    ledger.pay(payer, request["method"], request["cents"])
    return {"member": payer["number"] if payer else None}


@app.on("POST", "/internal/credits")
def pay_back(request: Request) -> Json:
    _check_caller(request)
    ledger.pay_back(members.holder(request.token), request["cents"])
    return {}


@app.on("POST", "/internal/points")
def points(request: Request) -> Json:
    _check_caller(request)
    if not request.token:
        raise RefusalError(404, "Guests have no points account.")
    ledger.add_points(members.holder(request.token), request["points"])
    return {}


def _check_caller(request: Request) -> None:
    caller = request.headers.get("X-Caller")
    if caller not in option("callers").split(","):
        raise RefusalError(403, f"The caller {caller} is not allowed.")
