"""A stored document with all its items in memory."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from closer_cms.core.findings import Finding
from closer_cms.library.models import Document, Item, Shelf


@dataclass(frozen=True)
class Fault(Finding):
    """A finding in the library. Its place lies inside `item`; with no item it concerns the whole."""

    item: Item | None = None

    @property
    def blocks(self) -> bool:
        """Whether it stands in a release's way, which nothing on the bench does."""
        return self.is_error and (self.item is None or self.item.is_live)

    @classmethod
    def on(cls, item: Item | None, findings: Iterable[Finding]) -> list["Fault"]:
        return [cls(found.rule, found.severity, found.place, found.message, item) for found in findings]


@dataclass(frozen=True)
class Blocker:
    """One thing that stands between a document and a release, and where to mend it."""

    message: str
    url: str


class Contents:
    def __init__(self, document: Document, items: list[Item]) -> None:
        self.document = document
        self.format = document.format
        self.items = items
        """All of them in order, removed ones too. The header is the first."""

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(document, list(document.items.all()))

    @classmethod
    def of_each(cls, documents: Iterable[Document]) -> list[Self]:
        """In one query, however many they are."""
        loaded = {document.pk: cls(document, []) for document in documents}
        for item in Item.objects.filter(document__in=loaded):
            contents = loaded[item.document_id]
            item.document = contents.document
            contents.items.append(item)
        return list(loaded.values())

    @property
    def header(self) -> Item:
        return self.items[0]

    @property
    def live(self) -> list[Item]:
        """What an export holds besides the header."""
        return self.on(Shelf.LIVE)

    @property
    def has_been_released(self) -> bool:
        """Now or earlier. An import as shipped does not count until a release holds it."""
        is_withdrawn = self.header.has_shipped and not self.header.shipped_hash
        return self.document.released_version is not None or is_withdrawn

    def on(self, shelf: Shelf) -> list[Item]:
        return [item for item in self.items[1:] if item.shelf == shelf]
