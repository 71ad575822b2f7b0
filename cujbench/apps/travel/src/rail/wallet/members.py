"""Who a member is: PINs, and the signed passes that stand for them."""

import hmac
import json
import os
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import defaultdict
from itertools import product

from ..kit.config import option
from ..kit.store import Store
from ..kit.web import Json, RefusalError

ATTEMPTS = 5
RAILCARD = {"name": "Railcard 25", "percent_off": 25}
RIGHTS = (
    ("book", "change", "refund", "reserve"),
    ("first", "second"),
    ("mon", "tue", "wed", "thu", "fri", "sat", "sun"),
)
SCHEMA = """
CREATE TABLE members (number PRIMARY KEY, pin_digest, credit, points);
CREATE TABLE ledger (id INTEGER PRIMARY KEY, member, method, cents);
"""

db = Store("wallet-db")
_attempts: dict[str, list[float]] = defaultdict(list)


def enrol() -> None:
    pin = _digest("2468")
    db.create(SCHEMA, members=[(str(number), pin, 15000, 0) for number in range(7000, 7200)])


def sign_in(number: str, pin: str) -> str:
    _count_attempt(number)
    if not hmac.compare_digest(_find(number)["pin_digest"], _digest(pin)):
        raise RefusalError(401, "That number and PIN do not match.")
    claims = urlsafe_b64encode(json.dumps(_claims(number)).encode()).decode().rstrip("=")
    return f"{claims}.{_digest(claims)}"


def holder(token: str) -> Json:
    claims, _, signature = token.partition(".")
    if not hmac.compare_digest(signature.encode(), _digest(claims).encode()):
        raise RefusalError(401, "Please sign in.")
    return _find(json.loads(urlsafe_b64decode(f"{claims}=="))["sub"])


def _find(number: str) -> Json:
    rows = db.read("SELECT * FROM members WHERE number = ?", number)
    if not rows:
        raise RefusalError(401, "That number and PIN do not match.")
    return rows[0]


def _count_attempt(number: str) -> None:
    now, window = time.monotonic(), option("attempt_window_s")
    _attempts[number] = [at for at in _attempts[number] if now - at < window] + [now]
    if len(_attempts[number]) > ATTEMPTS:
        raise RefusalError(429, "Too many attempts. Please wait a while.")


def _claims(number: str) -> Json:
    claims: Json = {"sub": number}
    if option("pass_claims") != "minimal":
        claims["railcard"] = RAILCARD["name"]
    if option("pass_claims") == "full":
        claims["rights"] = [":".join(right) for right in product(*RIGHTS)]
    return claims


def _digest(text: str) -> str:
    return hmac.new(os.environ["PASS_SECRET"].encode(), text.encode(), "sha256").hexdigest()[:32]
