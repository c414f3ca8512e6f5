"""The working copy that an action changes. Nothing is stored until the whole change has been judged."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from closer_cms.core.canonical import JsonObject, compact
from closer_cms.core.refusals import Refused, Stale
from closer_cms.core.sources import QUESTION
from closer_cms.core.values import texts_in
from closer_cms.library.contents import Contents
from closer_cms.library.models import Document, Item, Shelf


@dataclass(frozen=True)
class Version:
    key: str
    content: JsonObject
    shelf: str


@dataclass(frozen=True)
class Edit:
    item: Item
    before: Version | None
    """None for an item that is new to the document."""

    @property
    def comes_into_use(self) -> bool:
        return self.item.is_live and (self.before is None or self.before.shelf != Shelf.LIVE)

    @property
    def overwrites_unreleased(self) -> bool:
        """Whether what it replaces is anything but what the app has."""
        if self.before is None:
            return False
        was_live, is_in_app = self.before.shelf == Shelf.LIVE, bool(self.item.shipped_hash)
        return was_live != is_in_app or compact(self.before.content) != compact(self.item.shipped)


class StaleItem(Stale):
    def __init__(self, item: Item) -> None:
        super().__init__(f"{item.name} was changed after you opened it. Nothing of yours has been saved.")
        self.item = item


class Draft(Contents):
    """Content is never changed in place: `update` takes a new object, and the old one is the "before"."""

    def __init__(self, document: Document, items: list[Item]) -> None:
        super().__init__(document, items)
        self.summary = ""
        """What the history will call this change."""

        self._stored_items = list(items)
        self._touched: dict[int, Edit] = {}  # by id(), since a new item has no primary key yet

    def item(self, wanted: Item, stamp: str | None = None) -> Item:
        """The draft's own copy of an item. With a stamp, it must not have changed since that was taken."""
        item = self._by_pk.get(wanted.pk)
        if item is None:
            raise Stale(f"{wanted.name} is no longer in {self.document}. Reload the page.")
        if stamp is not None and stamp != item.stamp:
            raise StaleItem(item)
        return item

    def add(
        self,
        content: JsonObject,
        *,
        kind: str = QUESTION,
        shelf: str = Shelf.LIVE,
        after: Item | None = None,
        copy_of: Item | None = None,
    ) -> Item:
        """Name the original of a copy, so that its writers cannot approve their words in it."""
        item = Item(document=self.document, kind=kind, shelf=shelf, position=len(self.items))
        item.writers = list(copy_of.writers) if copy_of else []
        self.items.insert(self.items.index(after) + 1 if after else len(self.items), item)
        self._touched[id(item)] = Edit(item, None)
        self._fill(item, content)
        return item

    def update(self, item: Item, content: JsonObject | None = None, *, shelf: str | None = None) -> None:
        self._touched.setdefault(id(item), Edit(item, Version(item.key, item.content, item.shelf)))
        item.shelf = shelf or item.shelf
        if content is not None:
            self._fill(item, content)

    def remove(self, item: Item) -> None:
        """The row stays, so that the deletion can be undone and a shipped id stays taken."""
        self.update(item, shelf=Shelf.REMOVED)

    def reorder(self, items: Sequence[Item]) -> None:
        """Put these items in this order, within the places that they hold between them."""
        chosen, upcoming = {id(item) for item in items}, iter(items)
        if len(chosen) != len(items) or id(self.header) in chosen:
            raise Refused("The new order names a question twice, or the header. Reload the page.")
        self.items = [next(upcoming) if id(item) in chosen else item for item in self.items]

    def take_from(self, other: "Draft", items: Iterable[Item]) -> None:
        """Move another open draft's items here, with their history and verdicts."""
        for item in items:
            if item.has_shipped:
                raise Refused(f"{item.name} has shipped in {other.document}, so it stays there. Copy it.")
            item.document = self.document
            self.items.append(item)
            self._touched[id(item)] = Edit(item, None)
        other.items = [item for item in other.items if item.document is other.document]

    @property
    def edits(self) -> list[Edit]:
        """What really differs from the stored document."""
        return [
            edit
            for edit in self._touched.values()
            if edit.before is None
            or edit.before.shelf != edit.item.shelf
            or compact(edit.before.content) != compact(edit.item.content)
        ]

    @property
    def is_reordered(self) -> bool:
        return list(map(id, self.items)) != list(map(id, self._stored_items))

    @property
    def moves_stored_items(self) -> bool:
        """Other than by adding new ones between them."""
        return [item for item in self.items if item.pk] != self._stored_items

    def before(self, item: Item) -> Version | None:
        edit = self._touched.get(id(item))
        return edit.before if edit else Version(item.key, item.content, item.shelf)

    def live_before(self) -> list[JsonObject]:
        """The content of `live` as it is stored."""
        versions = (self.before(item) for item in self._stored_items[1:])
        return [version.content for version in versions if version and version.shelf == Shelf.LIVE]

    @cached_property
    def _by_pk(self) -> dict[int, Item]:
        return {item.pk: item for item in self._stored_items}

    def _fill(self, item: Item, content: JsonObject) -> None:
        item.content = self.format.tidy(item.kind, content)
        summary = self.format.summarise(item.kind, item.content)
        item.key, item.label, item.group, item.facets = (
            summary.key,
            summary.label,
            summary.group,
            summary.facets,
        )
        item.search_text = "\n".join([item.key, *texts_in(item.content)]).casefold()
