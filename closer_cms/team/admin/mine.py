"""The filters that narrow a list to a person's own work."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest

from closer_cms.library.models import Item
from closer_cms.team.work import documents_of, items_of


class MineFilter(admin.SimpleListFilter):
    """For a change list of documents or of items."""

    title = "owner"
    parameter_name = "mine"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Mine")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value() or not isinstance(request.user, User):
            return queryset
        if issubclass(queryset.model, Item):
            return items_of(request.user, queryset)
        return queryset.filter(pk__in=documents_of(request.user))
