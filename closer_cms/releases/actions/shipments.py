"""Records what the app gets of a document, and derives the library's columns from that record.

A release, a rollback, a withdrawal and an import as shipped each add a `Shipment`, inside their own lock. Nothing
else writes `Item.shipped`, `shipped_hash`, `spent_answer_ids` or `Document.released_version`.
"""

from collections.abc import Collection, Mapping, Sequence

from django.db.models import Max

from closer_cms.core.canonical import JsonObject
from closer_cms.library.actions.ship import record_shipped
from closer_cms.library.contents import Contents
from closer_cms.library.models import Document, Item, Revision
from closer_cms.releases.in_app import InApp
from closer_cms.releases.models import Release, Shipment
from closer_cms.storage.among import among
from closer_cms.storage.lock import library_lock


def ship(release: Release, in_app: InApp, shipping: Contents) -> None:
    """`shipping` is the draft itself, or the draft with some items as the app has them."""
    draft, items = in_app.contents, [shipping.header, *shipping.live]
    arriving = {change.item.pk for change in in_app.changes}
    arriving -= {item.pk for item in items if item.content is item.shipped}
    newest = draft.cohort.look_up(_newest_revisions)
    shipment = Shipment(
        document=draft.document,
        release=release,
        revisions={str(i.pk): (newest if i.pk in arriving else in_app.revisions)[i.pk] for i in items},
        faulty=[item.pk for item in items if item.shipped_with_errors and item.pk not in arriving],
        version=draft.document.version if shipping is draft else draft.document.released_version or 0,
    )
    _record(draft, shipment, {i.pk: i.content if i.pk in arriving else i.shipped for i in items})


def ship_by_import(contents: Contents, items: Sequence[Item], faulty: Collection[Item]) -> None:
    newest = _newest_revisions([contents.document.pk])
    shipment = Shipment(
        document=contents.document,
        revisions={str(item.pk): newest[item.pk] for item in items},
        faulty=[item.pk for item in items if item in faulty],
    )
    _record(contents, shipment, {item.pk: item.content for item in items})


def ship_again(release: Release, contents: Contents, target: Release) -> None:
    """For a rollback: what the app had of the document after `target`, which may be nothing."""
    shipment = Shipment(document=contents.document, release=release, is_rollback=True)
    if then := Shipment.objects.filter(document=contents.document, release__lte=target.pk).last():
        shipment.revisions, shipment.faulty, shipment.version = then.revisions, then.faulty, then.version
    _record(contents, shipment, content_of(shipment))


def take_out(release: Release, contents: Contents) -> None:
    _record(contents, Shipment(document=contents.document, release=release), {})


def rebuild(document: Document) -> None:
    """Derive the columns afresh from all of the document's shipments."""
    with library_lock():
        document.items.update(shipped=None, shipped_hash="", spent_answer_ids=[])
        Document.objects.filter(pk=document.pk).update(released_version=None)
        contents = Contents.of(document)
        for shipment in Shipment.objects.filter(document=document):
            _derive(contents, shipment, content_of(shipment))


def content_of(shipment: Shipment) -> dict[int, JsonObject]:
    revisions = Revision.objects.filter(pk__in=among(shipment.revisions.values()))
    return dict(revisions.values_list("item", "content"))


def _record(contents: Contents, shipment: Shipment, content: Mapping[int, JsonObject]) -> None:
    shipment.save()
    _derive(contents, shipment, content)


def _derive(contents: Contents, shipment: Shipment, content: Mapping[int, JsonObject]) -> None:
    """`content` is that of the shipment's revisions, by item."""
    held = {item: content[item.pk] for item in contents.items if item.pk in content}
    record_shipped(contents, held, set(shipment.faulty))
    Document.objects.filter(pk=contents.document.pk).update(released_version=shipment.version)


def _newest_revisions(documents: Sequence[int]) -> dict[int, int]:
    revisions = Revision.objects.filter(item__document__in=among(documents)).order_by()
    return dict(revisions.values_list("item").annotate(Max("pk")))
