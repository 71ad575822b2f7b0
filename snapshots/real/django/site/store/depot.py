"""The shorter pages that the packers use."""

from django.contrib import admin

from store.models import Customer, Order

depot = admin.AdminSite(name="depot")
depot.site_header = depot.site_title = "Depot desk"
depot.index_title = "Packing"


@admin.register(Order, site=depot)
class ParcelAdmin(admin.ModelAdmin):
    list_display = ("reference", "customer", "packed_at")
    fields = ("reference", "customer", "placed_at", "message")
    readonly_fields = ("reference", "customer", "placed_at")


@admin.register(Customer, site=depot)
class AddressAdmin(admin.ModelAdmin):
    list_display = ("name", "city")
    fields = ("name", "street", "city", "postcode", "country")
