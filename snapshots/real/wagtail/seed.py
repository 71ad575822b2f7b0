"""Creates the site's database and fills it with users, pages, snippets and files."""

import importlib
import io
import json
import sys
import tempfile
from datetime import timedelta
from pathlib import Path
from typing import Any

import django
from django.apps import apps
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.images import ImageFile
from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from PIL import Image

PASSWORD = "public-demo-password"


def objects(model: str) -> Any:
    return apps.get_model(model).objects


def create_tables() -> None:
    """Migrations of our own would tie the site to one release, so they are made afresh."""
    connection.cursor().execute("PRAGMA synchronous = OFF")
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "garden_migrations")
        package.mkdir()
        (package / "__init__.py").touch()
        sys.path.append(folder)
        settings.MIGRATION_MODULES = {"garden": package.name}
        call_command("makemigrations", "garden", verbosity=0)
        importlib.invalidate_caches()
        call_command("migrate", verbosity=0)


def add_user(name: str, group: str | None = None) -> Any:
    """A member of `group`, or a superuser."""
    users = objects("auth.User")
    if group is None:
        return users.create_superuser(name, f"{name}@example.com", PASSWORD)
    user = users.create_user(name, f"{name}@example.com", PASSWORD)
    user.groups.add(objects("auth.Group").get(name=group))
    return user


def add_page(parent: Any, kind: str, title: str, owner: Any, live: bool = True, **more: Any) -> Any:
    page = apps.get_model("garden", kind)(title=title, owner=owner, live=False, **more)
    parent.add_child(instance=page)
    revision = page.save_revision(user=owner, log_action=True)
    if live:
        revision.publish(user=owner)
    page.refresh_from_db()
    return page


def add_home(admin: Any) -> Any:
    """Puts our home page in the place of the one that a new site has."""
    objects("wagtailcore.Page").get(depth=2).delete()
    root = objects("wagtailcore.Page").get(depth=1)
    home = add_page(root, "HomePage", "Home", admin)
    objects("wagtailcore.Site").create(
        hostname="cms.example", port=443, root_page=home, is_default_site=True
    )
    return home


def add_snippets() -> None:
    for name, text in [
        ("Hose ban", "Please use watering cans until further notice."),
        ("Gate code", "The code of the gate changes on the first of each month."),
    ]:
        objects("garden.Notice").create(name=name, text=text)
    for name, town, goods in [
        ("Hillside Nursery", "Eastfield", "Fruit trees"),
        ("Valley Seeds", "Westbrook", "Seeds and bulbs"),
        ("Corner Hardware", "Eastfield", "Tools"),
    ]:
        objects("garden.Supplier").create(name=name, town=town, goods=goods)
    for code, name, area in [
        ("north_1", "Orchard bed", 24),
        ("north_2", "Herb bed", 12),
        ("south_1", "Pond bed", 18),
    ]:
        objects("garden.Plot").create(code=code, name=name, square_metres=area)


def add_files(admin: Any) -> None:
    for title in [
        "Compost order form",
        "Membership rules",
        "Watering rota",
        "Annual accounts",
        "Insurance certificate",
        "Tool inventory",
    ]:
        file = ContentFile(f"{title}\n".encode(), name=f"{title.lower().replace(' ', '-')}.txt")
        objects("wagtaildocs.Document").create(title=title, file=file, uploaded_by_user=admin)
    for title, colour in [("Lawn", "green"), ("Pond", "steelblue"), ("Pumpkin", "orange")]:
        png = io.BytesIO()
        Image.new("RGB", (320, 200), colour).save(png, "PNG")
        file = ImageFile(png, name=f"{title.lower()}.png")
        objects("wagtailimages.Image").create(title=title, file=file, uploaded_by_user=admin)


def add_advice(home: Any, admin: Any) -> None:
    advice = add_page(home, "IndexPage", "Advice", admin, intro="<p>What works on our soil.</p>")
    add_page(
        advice,
        "ArticlePage",
        "Making compost",
        admin,
        summary="From peelings to soil in six months.",
        body="<p>Mix green and brown waste, and turn the heap every month.</p>",
    )
    add_page(
        advice,
        "ArticlePage",
        "Growing tomatoes",
        admin,
        summary="Sun, water and a strong cane.",
        body="<p>Sow indoors in March, and plant out after the last frost.</p>",
        notice=objects("garden.Notice").get(name="Hose ban"),
    )
    body = [
        {"type": "heading", "value": "Before you start"},
        {"type": "paragraph", "value": "<p>Soak the seeds overnight.</p>"},
        {"type": "checklist", "value": ["Canes", "Twine"]},
    ]
    add_page(advice, "GuidePage", "Growing beans", admin, body=json.dumps(body))


def add_news(home: Any, admin: Any, editor: Any) -> None:
    news = add_page(home, "IndexPage", "News", admin)
    add_page(news, "ArticlePage", "Spring open day", admin, body="<p>Gates open at ten.</p>")
    add_page(news, "ArticlePage", "Seed swap", admin, live=False, body="<p>Bring envelopes.</p>")
    for title, body in [
        ("Harvest supper", "<p>Bring a dish to share.</p>"),
        ("Winter work party", "<p>We will mend the fence.</p>"),
    ]:
        page = add_page(news, "ArticlePage", title, editor, live=False, body=body)
        page.locked, page.locked_by, page.locked_at = True, editor, timezone.now()
        page.save()


def add_form(home: Any, admin: Any) -> None:
    field = apps.get_model("garden.FormField")
    fields = [
        field(label="Email", clean_name="email", field_type="email", sort_order=0),
        field(label="Message", clean_name="message", field_type="multiline", sort_order=1),
    ]
    form = add_page(home, "FormPage", "Contact us", admin, form_fields=fields)
    for sender, message in [
        ("member", "Is there a free plot?"),
        ("neighbour", "Your hedge needs a trim."),
        ("school", "May a class visit in June?"),
    ]:
        answers = {"email": f"{sender}@example.com", "message": message}
        objects("wagtailforms.FormSubmission").create(page=form, form_data=answers)


def add_volunteering(home: Any, admin: Any) -> None:
    for name in ["Orchard crew", "Kitchen crew"]:
        objects("garden.Team").create(name=name)
    section = add_page(home, "IndexPage", "Volunteering", admin)
    details = [{"type": "text", "value": "Two hours on Saturday mornings."}]
    add_page(section, "JobPage", "Fruit picker", admin, details=json.dumps(details))
    welcome = add_page(
        section,
        "ArticlePage",
        "Your first day",
        admin,
        body="<p>Wear boots, and ask for the kettle.</p>",
        go_live_at=timezone.now() - timedelta(days=30),
    )
    objects("wagtailredirects.Redirect").create(
        old_path="/volunteering/welcome",
        site=home.get_site(),
        redirect_page=welcome,
        automatically_created=True,
    )


def main() -> None:
    django.setup()
    create_tables()
    admin = add_user("admin")
    editor = add_user("editor", "Editors")
    add_user("moderator", "Moderators")
    add_snippets()
    add_files(admin)
    home = add_home(admin)
    add_advice(home, admin)
    add_news(home, admin, editor)
    add_form(home, admin)
    add_volunteering(home, admin)


if __name__ == "__main__":
    main()
