"""How the admin is set up for the garden's volunteers."""

# ruff: noqa: RUF012

from django.http import HttpRequest
from wagtail import hooks
from wagtail.admin.menu import MenuItem, SubmenuMenuItem
from wagtail.snippets.models import register_snippet
from wagtail.snippets.views.snippets import SnippetViewSet

from garden.models import Notice, Plot, Supplier, Team


class SupplierViewSet(SnippetViewSet):
    list_display = ["name", "town", "goods"]
    search_fields = ["name", "town"]


class PlotViewSet(SnippetViewSet):
    list_display = ["name", "code", "square_metres"]
    inspect_view_enabled = True


register_snippet(Notice)
register_snippet(Team)
register_snippet(Supplier, viewset=SupplierViewSet)
register_snippet(Plot, viewset=PlotViewSet)


@hooks.register("construct_main_menu")
def simplify_menu(request: HttpRequest, items: list[MenuItem]) -> None:
    """Leave out the links to outside help, and the footer of the settings."""
    items[:] = [_plain(item) for item in items if item.name != "help"]


def _plain(item: MenuItem) -> MenuItem:
    if item.name != "settings":
        return item
    return SubmenuMenuItem(
        item.label, item.menu, name=item.name, icon_name=item.icon_name, order=item.order
    )
