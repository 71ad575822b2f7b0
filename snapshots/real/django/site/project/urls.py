from django.contrib import admin
from django.http import HttpResponse
from django.urls import path
from store.depot import depot

admin.site.site_header = admin.site.site_title = "Back office"

urlpatterns = [
    path("admin/", admin.site.urls),
    path("depot/", depot.urls),
    path("favicon.ico", lambda request: HttpResponse(status=204)),
]
