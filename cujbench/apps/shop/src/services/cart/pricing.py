"""A cart with the catalog's names and prices."""

from ..common.cache import Cache
from ..common.client import Peer
from ..common.server import Json
from .store import Cart

catalog = Peer("catalog", "cart.upstream_timeout_ms")
cache: Cache[Json] = Cache("cart")


async def view(cart: Cart, currency: str) -> Json:
    if not cart.quantities:
        return _summary([], currency)
    key = f"{cart.id}:{cart.revision}:{currency}"
    return await cache.fetch(key, lambda: _price(cart, currency))


async def _price(cart: Cart, currency: str) -> Json:
    found = await catalog.get(
        "/internal/products", skus=",".join(cart.quantities), currency=currency
    )
    lines = [_line(product, cart.quantities[product["sku"]]) for product in found["products"]]
    return _summary(lines, currency)


def _line(product: Json, quantity: int) -> Json:
    price = product["price"]
    return {
        "sku": product["sku"],
        "name": product["name"],
        "image": product["image"],
        "in_stock": product["in_stock"],
        "weight_g": product["weight_g"],
        "quantity": quantity,
        "total": {"amount": price["amount"] * quantity, "currency": price["currency"]},
    }


def _summary(lines: list[Json], currency: str) -> Json:
    subtotal = sum(line["total"]["amount"] for line in lines)
    return {
        "lines": lines,
        "count": sum(line["quantity"] for line in lines),
        "subtotal": {"amount": subtotal, "currency": currency},
    }
