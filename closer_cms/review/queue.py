"""What waits for reviewers, and what waits for editors."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from closer_cms.accounts.roles import Actor
from closer_cms.library.models import DELETION_HASH, Document, Item, Shelf
from closer_cms.review.models import Batch, Entry, Verdict, is_patched
from closer_cms.review.permission import barred


@dataclass(frozen=True)
class OpenBatch:
    batch: Batch
    size: int
    waiting: int
    approvable: int
    """How many of the waiting ones this person may approve."""

    @property
    def decided(self) -> int:
        return self.size - self.waiting


def open_batches(actor: Actor, most: int | None = None) -> list[OpenBatch]:
    """Oldest first."""
    waiting = Entry.objects.waiting()
    batches = list(
        Batch.objects.filter(pk__in=waiting.values("batch")).select_related("document", "author")[:most]
    )
    entries = Entry.objects.current().filter(batch__in=batches)
    sizes = dict(entries.values_list("batch").annotate(Count("pk")).order_by())
    items: dict[int, list[Item]] = defaultdict(list)
    rows = entries.filter(verdict=None).values_list("batch", "item", "item__words_hash", "item__writers")
    for batch_id, pk, words_hash, writers in rows:
        items[batch_id].append(Item(pk=pk, words_hash=words_hash, writers=writers))
    own = barred(actor, (item for members in items.values() for item in members))
    return [
        OpenBatch(
            batch,
            sizes.get(batch.pk, 0),
            len(items[batch.pk]),
            sum(item.pk not in own for item in items[batch.pk]) if actor.is_reviewer else 0,
        )
        for batch in batches
    ]


def marks_to_fix() -> QuerySet[Verdict]:
    """Open marks whose fix has not gone to review: a patch of the item, or a question that replaces it."""
    in_review = Entry.objects.waiting().filter(item=OuterRef("item"))
    replacements = Item.objects.filter(replaces=OuterRef("item"), shelf=Shelf.LIVE)
    is_wanted = Q(item__shelf=Shelf.BENCH) & ~Exists(replacements) | Q(item__shelf=Shelf.LIVE)
    return (
        Verdict.objects.open_marks()
        .annotate(is_patched=is_patched(), replacement=replacements.filter(entries=None).values("pk")[:1])
        .filter(is_wanted | Q(item__words_hash=DELETION_HASH) | Q(replacement__isnull=False))
        .filter(~Exists(in_review), item__document__is_deleted=False)
        .select_related("item__document", "reviewer")
        .order_by("item__document", "item__position", "pk")
    )


def fixes_in(document: Document) -> list[Item]:
    """What resubmitting sends."""
    marks = marks_to_fix().filter(is_patched(), item__document=document)
    return list(Item.objects.filter(pk__in=[vars(mark)["replacement"] or mark.item_id for mark in marks]))


def next_to_fix(after: Item) -> str:
    """The URL of the document's next marked item, or of the list once there is none."""
    onward = marks_to_fix().filter(item__document=after.document, item__position__gt=after.position)
    mark = onward.filter(~is_patched()).first()
    return (
        mark.item.get_absolute_url() if mark else f"{reverse('review:to_fix')}?document={after.document_id}"
    )
