"""Create the store's database, and fill it with a catalogue, offers and an order."""

import shutil
from decimal import Decimal
from pathlib import Path
from typing import Any

import django
from django.apps import apps
from django.conf import settings
from django.contrib.staticfiles.finders import find
from django.core.management import call_command
from django.db import connection, transaction
from oscar.core.loading import get_class

PASSWORD = "example-password"
# A fixed release runs on the database of the buggy one, so the columns that it reads must exist.
LATER_COLUMNS = {
    "basket_line": ["tax_code"],
    "catalogue_option": ["help_text", "option_group_id", "order"],
    "order_line": ["tax_code"],
    "order_lineprice": ["tax_code"],
    "order_order": ["shipping_tax_code"],
    "order_surcharge": ["tax_code"],
}
TEAS = ["Assam", "Ceylon", "Darjeeling", "Jasmine", "Keemun", "Oolong", "Rooibos", "Sencha"]
PACKS = ["pouch", "tin", "refill"]


def create(model: str, /, **fields: Any) -> Any:
    return apps.get_model(model).objects.create(**fields)


def create_tables() -> None:
    call_command("migrate", run_syncdb=True, verbosity=0)
    with connection.cursor() as cursor:
        for table, columns in LATER_COLUMNS.items():
            described = connection.introspection.get_table_description(cursor, table)
            for column in sorted(set(columns) - {column.name for column in described}):
                cursor.execute(f'ALTER TABLE {table} ADD COLUMN "{column}"')


def add_user(role: str, **fields: Any) -> Any:
    users = apps.get_model("auth.User").objects
    return users.create_user(role, f"{role}@example.com", PASSWORD, **fields)


def add_partners() -> tuple[Any, Any]:
    """Return the store's warehouse, and a pottery that manages its own products."""
    supplier = add_user("supplier")
    permissions = apps.get_model("auth.Permission").objects
    supplier.user_permissions.add(permissions.get(codename="dashboard_access"))
    pottery = create("partner.Partner", name="Pottery")
    pottery.users.add(supplier)
    return create("partner.Partner", name="Warehouse"), pottery


def add_product(title: str, kind: Any, categories: list[Any], **fields: Any) -> Any:
    product = create("catalogue.Product", title=title, product_class=kind, **fields)
    product.categories.add(*categories)
    return product


def add_stock(product: Any, partner: Any, price: str, count: int = 40) -> Any:
    """Stock a product and return it. Fewer than five raise a stock alert."""
    record = create(
        "partner.StockRecord",
        product=product,
        partner=partner,
        partner_sku=f"SKU-{product.pk:04}",
        price=Decimal(price),
        num_in_stock=count,
        low_stock_threshold=5,
    )
    record.save()  # Alerts are raised by an update, and not by the creation.
    return product


def add_teas(warehouse: Any) -> None:
    kind = create("catalogue.ProductClass", name="Tea")
    create(
        "catalogue.ProductAttribute",
        product_class=kind,
        name="Origin",
        code="origin",
        required=True,
    )
    category = apps.get_model("catalogue.Category").add_root(name="Loose tea")
    for tea in TEAS:
        for count, pack in enumerate(PACKS, start=2):
            add_stock(add_product(f"{tea} {pack}", kind, [category]), warehouse, "6.50", count)


def add_teaware(warehouse: Any, pottery: Any) -> list[Any]:
    """Return the products that make up the gift range."""
    kind = create("catalogue.ProductClass", name="Teaware")
    add_category = apps.get_model("catalogue.Category").add_root
    autumn = add_category(name="Autumn collection", is_public=False)
    teaware = add_category(name="Teaware")

    add_stock(add_product("Milk jug", kind, [teaware]), pottery, "12.00")
    mug = add_product("Stoneware mug", kind, [teaware], structure="parent")
    for colour in ("blue", "green"):
        title = f"Stoneware mug, {colour}"
        variant = create("catalogue.Product", title=title, structure="child", parent=mug)
        add_stock(variant, pottery, "9.00")
    return [
        add_stock(add_product("Glass teapot", kind, [autumn, teaware]), warehouse, "24.00"),
        add_stock(add_product("Bamboo whisk", kind, [teaware]), warehouse, "11.00"),
        add_stock(add_product("Copper kettle", kind, [teaware]), warehouse, "58.00"),
    ]


def add_order(products: list[Any]) -> None:
    basket = create("basket.Basket")
    basket.strategy = get_class("partner.strategy", "Default")()
    for product in products:
        basket.add_product(product)
    method = get_class("shipping.methods", "Free")()
    charge = method.calculate(basket)
    get_class("order.utils", "OrderCreator")().place_order(
        basket=basket,
        total=get_class("checkout.calculators", "OrderTotalCalculator")().calculate(basket, charge),
        shipping_method=method,
        shipping_charge=charge,
        user=add_user("customer"),
        order_number="100001",
    )
    basket.submit()


def add_offers(products: list[Any]) -> None:
    gifts = create("offer.Range", name="Gift ideas", is_public=True)
    for product in products:
        gifts.add_product(product)
    offers = [
        create(
            "offer.ConditionalOffer",
            name=name,
            exclusive=False,
            condition=create("offer.Condition", range=gifts, type="Count", value=count),
            benefit=create("offer.Benefit", range=gifts, type="Percentage", value=5 * count),
        )
        for count, name in enumerate(["Welcome treat", "Gift bundle", "Tea party"], start=1)
    ]
    offers[0].combinations.add(offers[1])
    offers[1].combinations.add(offers[0])


def main() -> None:
    django.setup()
    create_tables()
    media = Path(settings.MEDIA_ROOT)
    media.mkdir()
    shutil.copy(find(f"oscar/img/{settings.OSCAR_MISSING_IMAGE_URL}"), media)
    with transaction.atomic():
        apps.get_model("sites.Site").objects.update(domain="store.example", name="Tea Store")
        add_user("manager", is_staff=True)
        warehouse, pottery = add_partners()
        add_teas(warehouse)
        gifts = add_teaware(warehouse, pottery)
        add_order(gifts[:2])
        add_offers(gifts)


if __name__ == "__main__":
    main()
