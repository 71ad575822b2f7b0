"""Money in and out. Balances are shown from a replica, to spare the primary."""

import math
import time

from ..kit.config import option
from ..kit.observe import log, span
from ..kit.store import Store
from ..kit.web import Json, RefusalError
from .members import db


class Replica(Store):
    synced_at = -math.inf

    def catch_up(self) -> int:
        """Sync if it is due. Returns the age of the copy, in milliseconds."""
        now = time.monotonic()
        if (now - self.synced_at) * 1000 >= option("replica_sync_ms"):
            db.copy_to(self)
            self.synced_at = now
        return max(round((now - self.synced_at) * 1000), 0)


replica = Replica("wallet-replica")


def balance(number: str) -> Json:
    with span("read balance", "internal", {}) as reading:
        reading.attributes["replica.age_ms"] = replica.catch_up()
        [row] = replica.read("SELECT number, credit, points FROM members WHERE number = ?", number)
    return row


def pay(member: Json | None, method: str, cents: int) -> None:
    if method == "credit" and (member is None or member["credit"] < cents):
        raise RefusalError(402, "There is not enough credit.")
    _post(member["number"] if member else None, method, -cents)


def pay_back(member: Json, cents: int) -> None:
    _post(member["number"], "credit", cents)


def add_points(member: Json, points: int) -> None:
    db.write("UPDATE members SET points = points + ? WHERE number = ?", points, member["number"])


def _post(number: str | None, method: str, cents: int) -> None:
    db.write("INSERT INTO ledger VALUES (NULL, ?, ?, ?)", number, method, cents)
    if method == "credit":
        db.write("UPDATE members SET credit = credit + ? WHERE number = ?", cents, number)
    log("INFO", "ledger.posted", member=number or "guest", method=method, cents=cents)
