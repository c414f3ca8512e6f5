"""Revisions set beside the ones before them."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import OuterRef, QuerySet, Subquery

from closer_cms.core.diff import Difference, differences, out_of_order
from closer_cms.library.models import Change, Item, Revision, Shelf


@dataclass(frozen=True)
class Step:
    revision: Revision
    before: Revision | None

    @property
    def event(self) -> str:
        shelf = self.revision.shelf
        if not self.before:
            return "Added to the bench" if shelf == Shelf.BENCH else "Added"
        if shelf == self.before.shelf:
            return "Edited"
        if shelf == Shelf.REMOVED:
            return "Retired" if self.revision.item.has_shipped else "Deleted"
        return "Moved to the bench" if shelf == Shelf.BENCH else "Brought into use"

    @property
    def differences(self) -> list[Difference]:
        return list(differences(self.before.content, self.revision.content)) if self.before else []

    @property
    def is_current(self) -> bool:
        item = self.revision.item
        return self.revision.shelf == item.shelf and not any(differences(self.revision.content, item.content))


def with_predecessors(revisions: QuerySet[Revision]) -> QuerySet[Revision]:
    earlier = Revision.objects.filter(item=OuterRef("item"), pk__lt=OuterRef("pk"))
    related = revisions.select_related("change__author", "item__document")
    return related.annotate(before_id=Subquery(earlier.values("pk")[:1]))


def steps(revisions: Sequence[Revision]) -> list[Step]:
    """For revisions that came through `with_predecessors`."""
    keys = [vars(revision)["before_id"] for revision in revisions]
    before = Revision.objects.in_bulk([key for key in keys if key])
    return [Step(revision, before.get(key)) for revision, key in zip(revisions, keys, strict=True)]


def moves(change: Change) -> list[tuple[Item, int, int]]:
    """The items that a change moved, each with its place before and after."""
    earlier = change.document.changes.filter(pk__lt=change.pk, order__isnull=False).first()
    if not change.order or not earlier or not earlier.order:
        return []
    old, new = ({pk: place for place, pk in enumerate(order)} for order in (earlier.order, change.order))
    staying = [pk for pk in new if pk in old]
    moved = [staying[index] for index in out_of_order([pk for pk in old if pk in new], staying)]
    items = Item.objects.select_related("document").in_bulk(moved)
    return [(items[pk], old[pk], new[pk]) for pk in moved]
