"""The last step of the reviewing actions: store verdicts, settle the batches, and record the events."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import OuterRef

from closer_cms.accounts.roles import Actor
from closer_cms.events.models import Event
from closer_cms.events.record import record
from closer_cms.library.models import Document
from closer_cms.review.models import Batch, Entry, Verdict
from closer_cms.storage.among import among


def settle_entries(verdicts: list[Verdict], batch: Batch | None) -> set[int]:
    """Give stored verdicts to their items' entries, in this batch and wherever they wait.

    Returns the primary keys of the batches in which they waited.
    """
    entries = Entry.objects.filter(item__in=among(verdict.item_id for verdict in verdicts)).order_by()
    rows = [
        (pk, batch_id, verdict_id)
        for pk, batch_id, verdict_id in entries.values_list("pk", "batch", "verdict")
        if verdict_id is None or (batch and batch_id == batch.pk)
    ]
    latest = Verdict.objects.standing().filter(item=OuterRef("item")).order_by("-pk").values("pk")[:1]
    Entry.objects.filter(pk__in=among(pk for pk, _, _ in rows)).update(verdict=latest)
    return {batch_id for _, batch_id, verdict_id in rows if verdict_id is None}


def give(actor: Actor, verdicts: list[Verdict], batch: Batch | None) -> None:
    """For verdicts of one kind. Those that are stored already were given twice, and count once."""
    new = Verdict.objects.bulk_create([verdict for verdict in verdicts if not verdict.pk])
    by_document: dict[Document, list[Verdict]] = defaultdict(list)
    for verdict in new:
        by_document[verdict.item.document].append(verdict)
    waited_in = settle_entries(verdicts, batch)
    for document, given in by_document.items():
        record(
            actor,
            "verdict.marked" if given[0].is_mark else "verdict.approved",
            document=document,
            item=given[0].item if len(given) == 1 else None,
            items=[verdict.item_id for verdict in given],
            batch=batch and batch.pk,
            reasons=sorted({reason for verdict in given for reason in verdict.reasons}),
        )
    note_finished(actor, waited_in)


def note_finished(actor: Actor, batch_keys: Iterable[int]) -> None:
    """A batch finishes once: when for the first time nothing in it is left to judge."""
    for pk in batch_keys:
        if not Entry.objects.to_judge().filter(batch=pk).exists():
            document = Document.objects.get(batches=pk)
            earlier = Event.objects.filter(kind="batch.finished", document_id=document.pk, details__batch=pk)
            if not earlier.exists():
                record(actor, "batch.finished", document=document, batch=pk)
