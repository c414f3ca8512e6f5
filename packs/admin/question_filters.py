from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest

from closer_cms.library.contents import Contents
from closer_cms.library.models import Document, Item, Shelf
from closer_cms.review.state import Review, State
from packs.format import FORMAT
from packs.models import FORMAT_NAME
from packs.rules.questions import ACCESSES, DAY_TAGS, DEPTHS, TYPES

RECENT_PACKS = 12


class Filter(admin.SimpleListFilter):
    """Offers `options`, and keeps the rows whose `lookup` is the chosen one."""

    options: Iterable[tuple[str, str]] = ()
    lookup = ""

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[Any, str]]:
        return self.options

    def queryset(self, request: HttpRequest, queryset: QuerySet[Item]) -> QuerySet[Item]:
        value = self.value()
        if value and value not in {str(key) for key, _ in self.lookup_choices}:
            raise IncorrectLookupParameters
        return self.narrow(queryset, value) if value else queryset

    def narrow(self, questions: QuerySet[Item], value: str) -> QuerySet[Item]:
        return questions.filter(**{self.lookup: value})


def titled(values: Iterable[str]) -> list[tuple[str, str]]:
    return [(value, value.title()) for value in values]


class PackFilter(Filter):
    title = parameter_name = "pack"
    lookup = "document"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[Any, str]]:
        """The packs worked on last, and the chosen one. Every pack's own page leads here too."""
        packs = Document.objects.filter(format_name=FORMAT_NAME, is_deleted=False).values_list("pk", "title")
        offered = dict(packs.order_by("-changed_at")[:RECENT_PACKS])
        if (chosen := self.value() or "").isdecimal() and int(chosen) not in offered:
            offered.update(packs.filter(pk=chosen[:18]))
        return sorted(offered.items(), key=lambda pack: pack[1])


class ShelfFilter(Filter):
    title, parameter_name, lookup = "place", "shelf", "shelf"
    options = [(Shelf.BENCH, "On the bench"), (Shelf.REMOVED, "Deleted or retired")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Item]) -> QuerySet[Item]:
        return super().queryset(request, queryset) if self.value() else queryset.filter(shelf=Shelf.LIVE)

    def choices(self, changelist: Any) -> Any:
        first, *others = super().choices(changelist)
        return [{**first, "display": "In the pack"}, *others]


class StateFilter(Filter):
    title, parameter_name = "review", "state"
    options = [*State.choices, ("faulty", "With errors")]

    def narrow(self, questions: QuerySet[Item], value: str) -> QuerySet[Item]:
        """Both are derived, so no column holds them."""
        if value == "faulty":
            packs = Contents.one_at_a_time(Document.objects.filter(pk__in=questions.values("document")))
            chosen = [f.item.pk for pack in packs for f in FORMAT.faults(pack) if f.item and f.is_error]
        else:
            review = Review.of_documents(*set(questions.values_list("document", flat=True)))
            items = questions.select_related(None).only("words_hash", "shipped_hash").iterator()
            chosen = [item.pk for item in items if review.state_of(item) == value]
        return questions.filter(pk__in=chosen)


class TypeFilter(Filter):
    title = parameter_name = "type"
    lookup, options = "facets__type", list(TYPES.items())


class AccessFilter(Filter):
    title = parameter_name = "access"
    lookup, options = "facets__access", titled(ACCESSES)


class DepthFilter(Filter):
    title = parameter_name = "depth"
    lookup, options = "facets__depth", titled(DEPTHS)


class DayFilter(Filter):
    title, parameter_name = "weekday", "day"
    lookup, options = "group", titled(DAY_TAGS)


# The costly one last, when the others have narrowed the rows.
FILTERS: list[Any] = [PackFilter, ShelfFilter, TypeFilter, AccessFilter, DepthFilter, DayFilter, StateFilter]
