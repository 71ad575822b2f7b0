"""The pages that the office uses."""

from django.contrib import admin
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import linebreaks_filter, wordwrap
from django.utils.timesince import timesince
from django.utils.timezone import localtime

from store.models import Country, Customer, Line, Order, Product

CARD_WIDTH = 48


class ActivityFilter(admin.SimpleListFilter):
    title = "activity"
    parameter_name = "activity"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, str]]:
        return [("buyer", "Has ordered"), ("lead", "Never ordered")]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if self.value() == "buyer":
            return queryset.filter(orders__isnull=False).distinct()
        if self.value() == "lead":
            return queryset.filter(orders__isnull=True)
        return queryset


@admin.register(Country)
class CountryAdmin(admin.ModelAdmin):
    list_display = ("name", "code")


@admin.register(Customer)
class CustomerAdmin(admin.ModelAdmin):
    list_display = ("name", "city", "country")
    list_filter = ("country", ActivityFilter)
    list_select_related = ("country",)
    search_fields = ("name", "city")
    fieldsets = (
        (None, {"fields": ("name", "email")}),
        ("Address", {"fields": (("street", "city", "postcode"), "country")}),
    )


@admin.register(Product)
class ProductAdmin(admin.ModelAdmin):
    list_display = ("name", "price", "on_sale")
    list_per_page = 8
    search_fields = ("name",)
    actions = ("withdraw",)
    actions_on_bottom = True
    fieldsets = (
        (None, {"fields": ("name", "price", "on_sale")}),
        ("Deutsch", {"fields": ("name_de",)}),
        ("Ελληνικά", {"fields": ("name_el",)}),
    )

    @admin.action(description="Withdraw from sale", permissions=["change"])
    def withdraw(self, request: HttpRequest, queryset: QuerySet) -> None:
        count = queryset.update(on_sale=False)
        self.message_user(request, f"Products withdrawn from sale: {count}.")


class LineInline(admin.TabularInline):
    model = Line
    extra = 0


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    list_display = ("reference", "customer", "amount", "progress")
    search_fields = ("reference", "customer__name")
    autocomplete_fields = ("customer", "payer")
    readonly_fields = ("card",)
    inlines = (LineInline,)

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        orders = super().get_queryset(request)
        return orders.select_related("customer").prefetch_related("lines__product")

    @admin.display(description="Total")
    def amount(self, order: Order) -> str:
        return "€" + intcomma(f"{order.total():.2f}")

    @admin.display(ordering="placed_at")
    def progress(self, order: Order) -> str:
        placed = localtime(order.placed_at)
        state = f"packed in {timesince(placed, order.packed_at)}" if order.packed_at else "waiting"
        return f"Placed {placed:%d %b %H:%M}, {state}"

    @admin.display(description="Printed card")
    def card(self, order: Order) -> str:
        return linebreaks_filter(wordwrap(order.message, CARD_WIDTH))
