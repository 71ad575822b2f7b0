"""Placing an order: price it, reserve it, charge it, and hand it over."""

import logging
import secrets
from dataclasses import dataclass

from ..common.client import Peer
from ..common.errors import ApiError, UpstreamError
from ..common.queue import Queue
from ..common.server import Json

log = logging.getLogger(__name__)
carts = Peer("cart", "checkout.upstream_timeout_ms")
catalog = Peer("catalog", "checkout.upstream_timeout_ms")
payment = Peer("payment", "checkout.upstream_timeout_ms")
shipping = Peer("shipping", "checkout.quote_timeout_ms")
queue = Queue("order-queue", owner="orders")


@dataclass(frozen=True)
class Form:
    email: str
    street: str
    postcode: str
    country: str
    delivery: str
    card: str


async def start() -> None:
    queue.open()


async def place(cart_id: str, currency: str, form: Form) -> str:
    cart = await carts.get(f"/internal/carts/{cart_id}", currency=currency)
    if not cart["lines"]:
        raise ApiError(409, "empty_cart", "Your cart is empty.")
    delivery = await _delivery(cart_id, currency, form)
    amount = cart["subtotal"]["amount"] + delivery["price"]["amount"]
    total = {"amount": amount, "currency": currency}

    order_id = f"H-{secrets.token_hex(4).upper()}"
    quantities = {line["sku"]: line["quantity"] for line in cart["lines"]}
    await catalog.post("/internal/reservations", {"order_id": order_id, "quantities": quantities})
    charge = await payment.post(
        "/internal/charges", {"order_id": order_id, "card": form.card, "total": total}
    )
    event = {
        "order_id": order_id,
        "session_id": cart_id,
        "email": form.email,
        "address": {"street": form.street, "postcode": form.postcode, "country": form.country},
        "lines": cart["lines"],
        "delivery": delivery,
        "payment": charge,
    }
    queue.publish(order_id, event)
    log.info("Placed %s for %d %s", order_id, amount, currency)
    await _empty_cart(cart_id)
    return order_id


async def _delivery(cart_id: str, currency: str, form: Form) -> Json:
    quote = await shipping.get(
        "/internal/quotes",
        cart=cart_id,
        currency=currency,
        country=form.country,
        postcode=form.postcode,
    )
    options: list[Json] = quote["options"]
    for option in options:
        if option["id"] == form.delivery:
            return option
    raise ApiError(422, "invalid_delivery", "Please choose a delivery option.")


async def _empty_cart(cart_id: str) -> None:
    try:
        await carts.post(f"/internal/carts/{cart_id}/empty", {})
    except UpstreamError as error:
        log.warning("Cart %s was not emptied: %s", cart_id, error)
