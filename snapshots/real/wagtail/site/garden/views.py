"""Views that are outside the page tree."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from garden.models import JobPage


def job(request: HttpRequest, pk: int) -> HttpResponse:
    return get_object_or_404(JobPage.objects.live().public(), pk=pk).serve(request)
