"""What is in each cart."""

from dataclasses import dataclass

from ..common.database import Database

SCHEMA = """
CREATE TABLE IF NOT EXISTS lines (
    cart_id TEXT, sku TEXT, quantity INTEGER, edits INTEGER DEFAULT 1, PRIMARY KEY (cart_id, sku)
)
"""

db = Database("cart")


@dataclass(frozen=True)
class Cart:
    id: str
    quantities: dict[str, int]
    revision: int


async def start() -> None:
    db.open(SCHEMA)


async def load(cart_id: str) -> Cart:
    rows = await db.query("SELECT * FROM lines WHERE cart_id = ? ORDER BY rowid", cart_id)
    quantities = {row["sku"]: row["quantity"] for row in rows if row["quantity"]}
    return Cart(cart_id, quantities, sum(row["edits"] for row in rows))


async def put(cart_id: str, sku: str, quantity: int) -> None:
    await db.query(
        "INSERT INTO lines (cart_id, sku, quantity) VALUES (?, ?, ?) "
        "ON CONFLICT DO UPDATE SET quantity = excluded.quantity, edits = edits + 1",
        cart_id,
        sku,
        quantity,
    )


async def empty(cart_id: str) -> None:
    await db.query("UPDATE lines SET quantity = 0, edits = edits + 1 WHERE cart_id = ?", cart_id)
