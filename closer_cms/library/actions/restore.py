"""Deleting a document, and going back to an earlier version. All pass the same rules as any other change."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from closer_cms.accounts.roles import Actor
from closer_cms.core.refusals import Refused
from closer_cms.core.values import counted
from closer_cms.library.actions.edit import editing
from closer_cms.library.draft import Draft
from closer_cms.library.history import order_after, under_locked_id
from closer_cms.library.models import Change, Document, Item, Revision, Shelf
from closer_cms.storage.among import among


@dataclass
class Restored:
    has_changed: bool = False
    notes: list[str] = field(default_factory=list)
    """What happened to the questions that have moved between documents since."""


def delete_document(actor: Actor, document: Document) -> None:
    with editing(actor, document, f"Deleted the {document.format.noun}") as draft:
        draft.remove(draft.header)


def restore_item(
    actor: Actor, revision: Revision, stamp: str | None = None, *, everything: bool = False
) -> Restored:
    """Bring back a version's words, or with `everything` its id, metadata and shelf too.

    A deleted item comes back to the version's shelf either way.
    """
    what = "version" if everything or revision.item.is_removed else "wording"
    summary = f"Restored {revision.item.key} to its {what} of {_when(revision.change)}"
    with editing(actor, revision.item.document, summary) as draft:
        item = draft.item(revision.item, stamp)
        if everything:
            draft.update(item, under_locked_id(item, revision.content), shelf=revision.shelf)
        else:
            words = draft.format.with_words_of(item.kind, item.content, revision.content)
            draft.update(item, words, shelf=revision.shelf if item.is_removed else None)
    return Restored(bool(draft.edits))


def bring_back(actor: Actor, item: Item, stamp: str | None = None) -> Item:
    """Undo an item's deletion: it returns to the shelf that it was deleted from."""
    with editing(actor, item.document, f"Brought back {item.name}", only=[item]) as draft:
        item = draft.item(item, stamp)
        last = item.revisions.exclude(shelf=Shelf.REMOVED).first()
        draft.update(item, shelf=last.shelf if last else Shelf.LIVE)
    return item


def restore_document(actor: Actor, change: Change) -> Restored:
    """Put every item back as it stood after `change`. Later ones are removed, which can be undone too.

    Questions that have moved since go back to where they were.
    """
    document, restored = change.document, Restored()
    with editing(actor, document, f"Restored the version of {_when(change)}") as draft:
        order = order_after(change)
        revisions = Revision.objects.filter(
            item__in=among(order), change__document=document, change__lte=change.pk
        )
        then = {revision.item_id: revision for revision in revisions.order_by("pk").iterator()}
        restored.notes += _send_back(actor, draft, [item for item in draft.items if item.pk not in then])
        restored.notes += _fetch_back(actor, draft, then.keys() - {item.pk for item in draft.items})
        for item in draft.items:
            if revision := then.get(item.pk):
                draft.update(item, under_locked_id(item, revision.content), shelf=revision.shelf)
        present = {item.pk: item for item in draft.items[1:]}
        draft.reorder([present[pk] for pk in order if pk in present])
    restored.has_changed = bool(draft.edits) or draft.is_reordered
    return restored


def _fetch_back(actor: Actor, draft: Draft, keys: set[int]) -> list[str]:
    """Take the items out of the documents that they were moved to."""
    by_holder, notes = defaultdict(list), []
    for item in Item.objects.filter(pk__in=among(keys)).select_related("document"):
        if item.has_shipped or item.document.is_deleted:
            why = "where it has shipped" if item.has_shipped else "which has been deleted"
            notes.append(f"{item.name} stays in “{item.document}”, {why}.")
        else:
            by_holder[item.document].append(item)
    for holder, items in by_holder.items():
        questions = counted(len(items), "question")
        with editing(actor, holder, f"Gave {questions} back to “{draft.document}”") as other:
            draft.take_from(other, [other.item(item) for item in items])
        notes.append(f"{questions} came back from “{holder}”.")
    return notes


def _send_back(actor: Actor, draft: Draft, later: Sequence[Item]) -> list[str]:
    """Remove the items that were written here later, and return those that were moved here."""
    elsewhere = Revision.objects.filter(item__in=among(item.pk for item in later))
    elsewhere = elsewhere.exclude(change__document=draft.document).select_related("change__document")
    last_elsewhere = {revision.item_id: revision for revision in elsewhere.order_by("pk")}
    by_origin, notes = defaultdict(list), []
    for item in later:
        left = last_elsewhere.get(item.pk)
        if not left or item.has_shipped or item.is_removed:
            draft.remove(item)
        elif left.change.document.is_deleted:
            draft.update(item, shelf=Shelf.BENCH)
            notes.append(
                f"{item.name} is on the bench: it came from “{left.change.document}”, which is deleted."
            )
        else:
            by_origin[left.change.document].append((item, left))
    for origin, pairs in by_origin.items():
        notes.append(_return_to(actor, origin, draft, pairs))
    return notes


def _return_to(actor: Actor, origin: Document, draft: Draft, pairs: Sequence[tuple[Item, Revision]]) -> str:
    """They arrive on the bench, and then take up their old shelves if there is still room."""
    questions = counted(len(pairs), "question")
    with editing(actor, origin, f"Took {questions} back from “{draft.document}”") as other:
        other.take_from(draft, [item for item, _ in pairs])
        for item, left in pairs:
            key = other.format.summarise(item.kind, left.content).key
            other.update(item, other.format.with_key(item.kind, item.content, key), shelf=Shelf.BENCH)
    try:
        with editing(actor, origin, f"Put {questions} back in place") as other:
            for item, left in pairs:
                other.update(other.item(item), shelf=left.shelf)
    except Refused as refusal:
        return f"{questions} went back to the bench of “{origin}”, and no further: {refusal.message}"
    return f"{questions} went back to “{origin}”."


def _when(change: Change) -> str:
    return f"{change.made_at:%Y-%m-%d %H:%M} UTC"
