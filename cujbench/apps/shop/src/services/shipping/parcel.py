"""How an order is packed."""

from dataclasses import dataclass

from ..common.server import Json

PACKAGING = 200


@dataclass(frozen=True)
class Parcel:
    weight: float
    items: int


def pack(lines: list[Json]) -> Parcel:
    contents = sum(line["weight_g"] * line["quantity"] for line in lines)
    items = sum(line["quantity"] for line in lines)
    return Parcel(weight=(contents + PACKAGING) / 1000, items=items)
