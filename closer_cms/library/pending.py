"""The terms in which a format tells a release which of a document's changes can ship without the others."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass

from closer_cms.core.canonical import JsonObject
from closer_cms.library.contents import Contents
from closer_cms.library.models import Item


@dataclass(frozen=True, eq=False)
class Pending:
    """An item that the draft has otherwise than the app."""

    item: Item
    old: JsonObject | None
    """None if the app lacks it."""

    new: JsonObject | None
    """None if it is to leave the app."""

    @classmethod
    def of(cls, item: Item) -> "Pending":
        return cls(item, item.shipped if item.shipped_hash else None, item.content if item.is_live else None)

    @property
    def key(self) -> str:
        """What a lead's tick names."""
        return str(self.item.pk)

    @property
    def name(self) -> str:
        return "the header" if self.item.is_header else self.item.name

    @property
    def event(self) -> str:
        return "Added" if self.old is None else "Removed" if self.new is None else "Edited"

    @property
    def brings_words(self) -> bool:
        return self.new is not None and not self.item.has_shipped_words


@dataclass(frozen=True)
class Quota:
    """How many of something a document holds, and may hold."""

    count: int
    objection: str
    """Says to a change why the bounds keep it back."""

    least: int = 0
    most: int = sys.maxsize


def replacements(contents: Contents) -> Iterator[tuple[Item, Item]]:
    """Each item that is new to the app, with the one that leaves the app for it, through any drafts between."""
    out_of_use = {item.pk: item for item in contents.items if not item.is_live}
    for item in (item for item in contents.live if item.replaces_id and not item.shipped_hash):
        seen, earlier = set(), out_of_use.get(item.replaces_id or 0)
        while earlier and not earlier.shipped_hash and earlier not in seen:
            seen.add(earlier)
            earlier = out_of_use.get(earlier.replaces_id or 0)
        if earlier and earlier.shipped_hash:
            yield item, earlier
