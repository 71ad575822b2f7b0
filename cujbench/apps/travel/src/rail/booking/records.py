"""Holds, and the tickets that they become."""

import json
import secrets

from ..kit.store import Store
from ..kit.web import Json, RefusalError

SCHEMA = """
CREATE TABLE holds (id PRIMARY KEY, details);
CREATE TABLE tickets (reference PRIMARY KEY, member, train, route, day, paid, state);
"""
TRIP = ("RE142", "Brussels to Cologne", "sat", 3080, "valid")

db = Store("booking-db")


def open_books() -> None:
    db.create(SCHEMA, tickets=[(f"N{n}1", str(n), *TRIP) for n in range(7000, 7200)])


def save_hold(hold: Json) -> Json:
    db.write("REPLACE INTO holds VALUES (?, ?)", hold["id"], json.dumps(hold))
    return hold


def hold(hold_id: str) -> Json:
    rows = db.read("SELECT details FROM holds WHERE id = ?", hold_id)
    if not rows:
        raise RefusalError(404, "That trip is no longer on hold.")
    return dict(json.loads(rows[0]["details"]))


def issue(held: Json, member: str | None) -> Json:
    reference = f"N{secrets.randbelow(900_000) + 100_000}"
    trip = (held["train"]["id"], held["train"]["route"], held["day"], held["total"])
    sql = "INSERT INTO tickets VALUES (?, ?, ?, ?, ?, ?, 'valid') RETURNING *"
    [issued] = db.write(sql, reference, member, *trip)
    db.write("DELETE FROM holds WHERE id = ?", held["id"])
    return issued


def tickets(member: str) -> list[Json]:
    return db.read("SELECT * FROM tickets WHERE member = ? ORDER BY rowid DESC", member)


def valid_ticket(member: str, reference: str) -> Json:
    for ticket in tickets(member):
        if ticket["reference"] == reference and ticket["state"] == "valid":
            return ticket
    raise RefusalError(404, "You have no such ticket.")


def cancel(reference: str) -> None:
    db.write("UPDATE tickets SET state = 'refunded' WHERE reference = ?", reference)
