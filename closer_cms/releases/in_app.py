"""What the app has of a document, and how its draft differs. Every such question is answered here."""

from collections.abc import Sequence
from functools import cached_property

from django.db.models import F, Max, Q, QuerySet

from closer_cms.core.canonical import JsonObject
from closer_cms.core.diff import out_of_order
from closer_cms.library.contents import Contents
from closer_cms.library.models import FAULTY_HASH, Item, Shelf
from closer_cms.library.pending import Pending
from closer_cms.releases.models import Shipment
from closer_cms.releases.snapshot import ItemId
from closer_cms.storage.among import among


def changed_since_release(items: QuerySet[Item]) -> QuerySet[Item]:
    """Those that are new to the app, edited, or leaving it. One that shipped with an error counts as edited."""
    in_use, absent = Q(shelf=Shelf.LIVE), Q(shipped_hash="")
    differs = absent | Q(shipped_hash=FAULTY_HASH) | ~Q(content=F("shipped"))
    return items.filter(in_use & differs | ~in_use & ~absent)


class InApp:
    """A document's latest shipment, set beside its draft."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents

    @cached_property
    def shipment(self) -> Shipment | None:
        return self.contents.cohort.look_up(_latest_shipments).get(self.contents.document.pk)

    @cached_property
    def revisions(self) -> dict[int, int]:
        return self.shipment.held if self.shipment else {}

    @cached_property
    def items(self) -> list[Item]:
        """In the app's order, the header first. Each one's content there is `item.shipped`."""
        by_pk = {item.pk: item for item in self.contents.items}
        return [by_pk[pk] for pk in self.revisions]

    @cached_property
    def changes(self) -> list[Pending]:
        """In the draft's order."""
        changed = self.contents.cohort.look_up(_changed_items)
        return [Pending.of(item) for item in self.contents.items if item.pk in changed]

    @cached_property
    def moved(self) -> list[Item]:
        """The fewest items that the draft must have moved to get its order from the app's."""
        kept = [item for item in self.contents.items if item.is_live and item.pk in self.revisions]
        before = [item.pk for item in self.items if item.is_live]
        return [kept[index] for index in out_of_order(before, [item.pk for item in kept])]

    @property
    def content(self) -> dict[ItemId, JsonObject]:
        """Where the draft agrees, this is the draft's own object, so that a comparison can pass it by."""
        changed = {change.item.pk for change in self.changes}
        return {(i.kind, i.key): i.shipped if i.pk in changed else i.content for i in self.items}

    @property
    def is_up_to_date(self) -> bool:
        """Whether the latest release holds the draft. Edits on the bench, or there and back, do not count."""
        document = self.contents.document
        if document.released_version in (None, document.version):
            return document.released_version is not None
        return not self.changes and not self.moved


def arrival_of(item: Item) -> Shipment | None:
    """The shipment that took the item to the app as the app has it now."""
    if not item.shipped_hash:
        return None
    shipments = Shipment.objects.filter(document=item.document_id).select_related("release").order_by("-pk")
    key, arrival = str(item.pk), None
    for shipment in shipments.defer("release__manifest", "release__credits").iterator():
        if arrival and shipment.revisions.get(key) != arrival.revisions.get(key):
            break
        arrival = shipment
    return arrival


def _latest_shipments(documents: Sequence[int]) -> dict[int, Shipment]:
    own = Shipment.objects.filter(document__in=among(documents))
    latest = own.values("document").annotate(last=Max("pk")).values("last")
    return {shipment.document_id: shipment for shipment in Shipment.objects.filter(pk__in=latest)}


def _changed_items(documents: Sequence[int]) -> set[int]:
    items = Item.objects.filter(document__in=among(documents)).order_by()
    return set(changed_since_release(items).values_list("pk", flat=True))
