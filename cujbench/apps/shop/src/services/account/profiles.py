"""Customers' accounts and loyalty points."""

import asyncio
import hashlib
import hmac
import logging

from ..common import telemetry
from ..common.client import Peer
from ..common.database import Database
from ..common.server import Json

SCHEMA = """
CREATE TABLE IF NOT EXISTS accounts (
    id INTEGER PRIMARY KEY, email TEXT UNIQUE, password_hash TEXT, points INTEGER
);
INSERT OR IGNORE INTO accounts VALUES
    (1, 'shopper@example.com', '542b6d001ec781f05f9315e3ffd78364', 120),
    (2, 'member@example.com', '1f32792164720b6fb9b592104dd0ed9f', 45);
"""

log = logging.getLogger(__name__)
db = Database("account")
crm = Peer("crm", "account.upstream_timeout_ms")
_points_lock = asyncio.Lock()


async def start() -> None:
    db.open(SCHEMA)


async def authenticate(email: str, password: str) -> int | None:
    digest = hashlib.pbkdf2_hmac("sha256", password.encode(), email.encode(), 2000, 16).hex()
    for row in await db.query("SELECT id, password_hash FROM accounts WHERE email = ?", email):
        if hmac.compare_digest(row["password_hash"], digest):
            return int(row["id"])
    return None


async def load(account_id: int) -> Json:
    [row] = await db.query("SELECT email, points FROM accounts WHERE id = ?", account_id)
    return dict(row)


async def sync_points(account_id: int) -> None:
    with telemetry.span("sync_points"):
        balance = await crm.get(f"/members/{account_id}/balance")
        async with _points_lock:
            [row] = await db.query("SELECT points FROM accounts WHERE id = ?", account_id)
            points = balance["points"]
            await db.query("UPDATE accounts SET points = ? WHERE id = ?", points, account_id)
        log.info("Account %d earned %d points", account_id, points - row["points"])
