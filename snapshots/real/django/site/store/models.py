from decimal import Decimal

from django.db import models


class Country(models.Model):
    code = models.CharField(max_length=2, primary_key=True)
    name = models.CharField(max_length=60)

    class Meta:
        ordering = ("name",)
        verbose_name_plural = "countries"

    def __str__(self) -> str:
        return self.name


class Customer(models.Model):
    name = models.CharField(max_length=100)
    email = models.EmailField(blank=True)
    street = models.CharField(max_length=100, blank=True)
    city = models.CharField(max_length=60, blank=True)
    postcode = models.CharField(max_length=12, blank=True)
    country = models.ForeignKey(Country, models.PROTECT, null=True, blank=True)

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Product(models.Model):
    name = models.CharField(max_length=100)
    price = models.DecimalField(max_digits=8, decimal_places=2)
    on_sale = models.BooleanField(default=True)
    name_de = models.CharField("label (DE)", max_length=100, blank=True)
    name_el = models.CharField("label (EL)", max_length=100, blank=True)

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Order(models.Model):
    reference = models.CharField(max_length=12, unique=True)
    customer = models.ForeignKey(Customer, models.PROTECT, related_name="orders")
    payer = models.ForeignKey(Customer, models.PROTECT, related_name="bills")
    placed_at = models.DateTimeField(auto_now_add=True)
    packed_at = models.DateTimeField(null=True, editable=False)
    message = models.TextField(blank=True, help_text="Printed on a card that goes in the box.")

    class Meta:
        ordering = ("-placed_at",)

    def __str__(self) -> str:
        return self.reference

    def total(self) -> Decimal:
        return sum((line.product.price * line.quantity for line in self.lines.all()), Decimal(0))


class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
    product = models.ForeignKey(Product, models.PROTECT)
    quantity = models.PositiveIntegerField(default=1)

    def __str__(self) -> str:
        return f"{self.quantity} x {self.product}"
