"""Page types and snippets."""

# ruff: noqa: RUF012

import uuid

from django.db import models
from django.http import HttpRequest
from modelcluster.fields import ParentalKey
from wagtail import blocks
from wagtail.admin.panels import FieldPanel, InlinePanel
from wagtail.contrib.forms.models import AbstractForm, AbstractFormField
from wagtail.fields import RichTextField, StreamField
from wagtail.images.blocks import ImageChooserBlock
from wagtail.models import Page
from wagtail.search import index
from wagtail.snippets.blocks import SnippetChooserBlock


class Notice(models.Model):
    """A short announcement that several articles can share."""

    name = models.CharField(max_length=100)
    text = models.TextField()

    def __str__(self) -> str:
        return self.name


class Supplier(models.Model):
    name = models.CharField(max_length=100)
    town = models.CharField(max_length=100)
    goods = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return self.name


class Plot(models.Model):
    """A bed that members rent, known by the code on its marker."""

    code = models.CharField(max_length=20, primary_key=True)
    name = models.CharField(max_length=100)
    square_metres = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.name


class Team(models.Model):
    """A group of volunteers."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name


class HomePage(Page):
    template = "garden/index_page.html"


class IndexPage(Page):
    """Lists its children."""

    intro = RichTextField(blank=True)

    content_panels = [*Page.content_panels, FieldPanel("intro")]


class ArticlePage(Page):
    summary = models.CharField(max_length=200, blank=True)
    body = RichTextField(blank=True)
    notice = models.ForeignKey(
        Notice, null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )

    content_panels = [
        *Page.content_panels,
        FieldPanel("summary"),
        FieldPanel("body"),
        FieldPanel("notice"),
    ]
    search_fields = [*Page.search_fields, index.SearchField("body")]


class GuidePage(Page):
    body = StreamField(
        [
            ("heading", blocks.CharBlock()),
            ("paragraph", blocks.RichTextBlock()),
            ("image", ImageChooserBlock()),
            ("checklist", blocks.ListBlock(blocks.CharBlock())),
        ],
        blank=True,
        use_json_field=True,
    )

    content_panels = [*Page.content_panels, FieldPanel("body")]


class JobPage(Page):
    """A call for volunteers. Its address is short, to be printed on posters."""

    details = StreamField(
        [("text", blocks.CharBlock()), ("team", SnippetChooserBlock(Team))],
        blank=True,
        use_json_field=True,
    )
    handout = models.ForeignKey(
        "wagtaildocs.Document", null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )

    content_panels = [*Page.content_panels, FieldPanel("details"), FieldPanel("handout")]

    def get_url_parts(self, request: HttpRequest | None = None) -> tuple[int, str, str] | None:
        parts = super().get_url_parts(request)
        return (parts[0], parts[1], f"/jobs/{self.pk}/") if parts else None


class FormField(AbstractFormField):
    page = ParentalKey("FormPage", on_delete=models.CASCADE, related_name="form_fields")


class FormPage(AbstractForm):
    content_panels = [*AbstractForm.content_panels, InlinePanel("form_fields", label="Field")]
