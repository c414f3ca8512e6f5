from django.contrib import admin
from django.urls import path
from import_export.resources import modelresource_factory

from closer_cms.urls import urlpatterns as product
from tests.benchmarks.baseline.models import FlatQuestion

FlatResource = modelresource_factory(FlatQuestion)

site = admin.AdminSite(name="plain")
site.register(
    FlatQuestion,
    list_display=["text", "id", "type", "access", "depth"],
    list_per_page=50,
    search_fields=["text"],
)

urlpatterns = [path("plain/", site.urls), *product]
