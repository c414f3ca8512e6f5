"""The texts of all pack questions, held in memory until the library next changes."""

from collections import defaultdict
from functools import cached_property, lru_cache
from threading import Lock

from django.db.models import Count, Max, QuerySet, Sum

from closer_cms.core.sources import QUESTION
from closer_cms.library.models import Document, Item, Shelf
from packs.rules.hints.prompts import CHARACTERS_READ
from packs.rules.hints.wording import WordingIndex, text_hash

_building = Lock()


def packs() -> QuerySet[Document]:
    return Document.objects.filter(format_name="pack", is_deleted=False)


def questions() -> QuerySet[Item]:
    return Item.objects.filter(document__in=packs(), kind=QUESTION).exclude(shelf=Shelf.REMOVED)


class Catalogue:
    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        """Every different text by its hash, oldest first."""

        self.holders: dict[str, list[int]] = defaultdict(list)
        """The primary keys of the questions with each hash."""

        for pk, text in questions().order_by("pk").values_list("pk", "label").iterator():
            if text.strip():
                hashed = text_hash(text)
                self.texts[hashed] = text[:CHARACTERS_READ]
                self.holders[hashed].append(pk)

    @cached_property
    def wording(self) -> WordingIndex:
        return WordingIndex(self.texts.values())


def current_catalogue() -> Catalogue:
    state = Document.objects.filter(format_name="pack").aggregate(
        Count("pk"), Sum("version"), Max("changed_at")
    )
    with _building:  # or every waiting request would build a copy of its own
        return _catalogue_at(*state.values())


@lru_cache(maxsize=1)
def _catalogue_at(*state: object) -> Catalogue:
    return Catalogue()
