"""Fill the data folder with a manager's account, customers, products and orders."""

from datetime import UTC, datetime, timedelta

import django
from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.db import transaction

COUNTRIES = {"BE": "Belgium", "DE": "Germany", "GR": "Greece", "NL": "Netherlands"}
CUSTOMERS = (
    ("Canal Tea Room", "Kade 12", "Utrecht", "3511 AB", "NL"),
    ("'t Hoekje", "Markt 3", "Delft", "2611 GP", "NL"),
    ("Station Kiosk", "Perronweg 1", "Ghent", "9000", "BE"),
    ("Museum Bistro", "Parkallee 40", "Bremen", "28209", "DE"),
    ("Olive Grove Hotel", "Paralia 7", "Volos", "382 21", "GR"),
    ("Corner Bakery", "Brugstraat 21", "Leuven", "3000", "BE"),
)
PRODUCTS = {
    "Assam": "18.00",
    "Ceylon": "16.50",
    "Chamomile": "12.00",
    "Darjeeling": "31.00",
    "Earl Grey": "17.50",
    "Genmaicha": "22.00",
    "Jasmine": "24.00",
    "Keemun": "27.50",
    "Mountain tea": "14.00",
    "Oolong": "35.00",
    "Peppermint": "11.00",
    "Rooibos": "13.50",
}
# The customer, the product, its quantity, and the minutes that packing took.
ORDERS = (
    ("Canal Tea Room", "Assam", 3, 190),
    ("Museum Bistro", "Darjeeling", 8, 40),
    ("Olive Grove Hotel", "Oolong", 36, 1560),
    ("Canal Tea Room", "Rooibos", 2, None),
)
FIRST_ORDER = datetime(2024, 3, 4, 9, 10, tzinfo=UTC)


def fill() -> None:
    country, customer, product, order = (
        apps.get_model("store", name).objects
        for name in ("Country", "Customer", "Product", "Order")
    )
    get_user_model().objects.create_superuser("manager", "manager@example.com", "public-example")
    for code, name in COUNTRIES.items():
        country.create(code=code, name=name)
    for name, street, city, postcode, code in CUSTOMERS:
        customer.create(name=name, street=street, city=city, postcode=postcode, country_id=code)
    for name, price in PRODUCTS.items():
        product.create(name=name, price=price)
    for number, (name, tea, quantity, minutes) in enumerate(ORDERS):
        buyer = customer.get(name=name)
        made = order.create(reference=f"T-{1041 + number}", customer=buyer, payer=buyer)
        made.placed_at = FIRST_ORDER + timedelta(days=number)
        made.packed_at = made.placed_at + timedelta(minutes=minutes) if minutes else None
        made.save()
        made.lines.create(product=product.get(name=tea), quantity=quantity)


if __name__ == "__main__":
    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)
    with transaction.atomic():
        fill()
