"""Which products to suggest."""

from ..common import settings
from ..common.server import Json

CATEGORY_WEIGHT = 10


def related(products: list[Json], sku: str, seen: list[str]) -> list[Json]:
    """Products of the same category first, and those already seen last."""
    category = next((each["category"] for each in products if each["sku"] == sku), None)
    candidates = [each for each in products if each["sku"] != sku and each.get("in_stock")]
    seen_penalty = settings.integer("recommendation.seen_penalty")

    def score(product: Json) -> int:
        bonus = CATEGORY_WEIGHT if product["category"] == category else 0
        return bonus - (seen_penalty if product["sku"] in seen else 0)

    return sorted(candidates, key=score, reverse=True)


def extras(products: list[Json], seen: list[str]) -> list[Json]:
    """Small things to add to a cart, cheapest first."""
    candidates = [each for each in products if each["sku"] not in seen and each.get("in_stock")]
    return sorted(candidates, key=lambda product: product["price"]["amount"])
