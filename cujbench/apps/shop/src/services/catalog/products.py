"""Products, their prices and their stock."""

import logging
from pathlib import Path
from sqlite3 import Row

from ..common.cache import Cache
from ..common.client import Peer
from ..common.database import Database
from ..common.errors import ApiError
from ..common.server import Json

BASE_CURRENCY = "EUR"

log = logging.getLogger(__name__)
db = Database("catalog")
cache: Cache[list[Row]] = Cache("catalog")
currency_service = Peer("currency", "catalog.upstream_timeout_ms")


async def start() -> None:
    db.open(Path(__file__).with_name("schema.sql").read_text())


async def everything() -> list[Row]:
    return await cache.fetch("products", lambda: db.query("SELECT * FROM products ORDER BY rowid"))


async def matching(text: str, limit: int) -> list[Row]:
    sql = "SELECT * FROM products WHERE instr(lower(name || ' ' || description), ?) LIMIT ?"
    return await db.query(sql, text.strip().lower(), limit)


async def priced(rows: list[Row], currency: str) -> list[Json]:
    amounts = [row["price_cents"] for row in rows]
    if amounts and currency != BASE_CURRENCY:
        listed = ",".join(map(str, amounts))
        converted = await currency_service.get("/internal/convert", amounts=listed, to=currency)
        amounts = converted["amounts"]
    return [_product(row, amount, currency) for row, amount in zip(rows, amounts, strict=True)]


def _product(row: Row, amount: int, currency: str) -> Json:
    return {
        "sku": row["sku"],
        "name": row["name"],
        "category": row["category"],
        "description": row["description"],
        "image": f"/media/{row['sku']}.svg",
        "price": {"amount": amount, "currency": currency},
        "weight_g": row["weight_g"],
        "in_stock": row["stock"] > 0,
    }


async def stock_of(sku: str) -> int:
    rows = await db.query("SELECT stock FROM products WHERE sku = ?", sku)
    return int(rows[0]["stock"]) if rows else 0


async def reserve(order_id: str, quantities: dict[str, int]) -> None:
    async with db.transaction() as tx:
        for sku, quantity in quantities.items():
            if await stock_of(sku) < quantity:
                raise ApiError(409, "out_of_stock", f"Not enough stock of {sku}.")
            await tx.query("UPDATE products SET stock = stock - ? WHERE sku = ?", quantity, sku)
            await tx.query("INSERT INTO reservations VALUES (?, ?, ?)", order_id, sku, quantity)
    log.info("Reserved %d items for %s", sum(quantities.values()), order_id)
