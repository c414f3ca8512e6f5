"""Deleting, and going back. Both pass the same rules as any other change."""

from closer_cms.accounts.roles import Actor
from closer_cms.library.actions.edit import editing
from closer_cms.library.models import Change, Document, Revision


def delete_document(actor: Actor, document: Document) -> None:
    with editing(actor, document, f"Deleted the {document.format.noun}") as draft:
        draft.remove(draft.header)


def restore_item(actor: Actor, revision: Revision, stamp: str | None = None) -> None:
    summary = f"Restored {revision.item.key} to its version of {_when(revision.change)}"
    with editing(actor, revision.item.document, summary) as draft:
        draft.update(draft.item(revision.item, stamp), revision.content, shelf=revision.shelf)


def restore_document(actor: Actor, change: Change) -> None:
    """Put every item back as it stood after `change`. Later ones are removed, which can be undone too."""
    document = change.document
    with editing(actor, document, f"Restored the version of {_when(change)}") as draft:
        changes = document.changes.filter(pk__lte=change.pk)
        then = {r.item_id: r for r in Revision.objects.filter(change__in=changes).order_by("pk").iterator()}
        for item in draft.items:
            if revision := then.get(item.pk):
                draft.update(item, revision.content, shelf=revision.shelf)
            else:
                draft.remove(item)
        order = changes.filter(order__isnull=False).values_list("order", flat=True).first() or []
        present = {item.pk: item for item in draft.items[1:]}
        draft.reorder([present[pk] for pk in order if pk in present])


def _when(change: Change) -> str:
    return f"{change.made_at:%Y-%m-%d %H:%M} UTC"
