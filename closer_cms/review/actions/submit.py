from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.conf import settings

from closer_cms.accounts.roles import Actor, Role
from closer_cms.core.findings import errors
from closer_cms.core.refusals import Refused
from closer_cms.core.values import counted
from closer_cms.library.contents import Contents
from closer_cms.library.formats import format_for
from closer_cms.library.models import Document, Item
from closer_cms.review.models import Batch, Entry
from closer_cms.review.state import Progress, State
from closer_cms.storage.lock import library_lock


@dataclass(frozen=True)
class Submission:
    batches: list[Batch]
    sent: list[Item]
    held_back: list[Item]
    """Those with errors of their own."""

    def __str__(self) -> str:
        batches = counted(len(self.batches), "batch", "batches")
        held = f" Held back for their errors: {len(self.held_back)}." if self.held_back else ""
        return f"Sent {counted(len(self.sent), 'item')} for review in {batches}.{held}"


def submit(actor: Actor, document: Document, only: Collection[Item] | None = None) -> Submission:
    """Send what needs review. `only` picks items of a pack, and may name benched or unpatched ones."""
    actor.require(Role.EDITOR, "submit for review")
    with library_lock():
        contents = Contents.of(Document.objects.get(pk=document.pk))
        format, header = format_for(document), contents.header
        if header.is_removed:
            raise Refused(f"“{document}” has been deleted. Restore it from its history first.")
        found = [fault for fault in format.faults(contents) if fault.is_error]
        if found and format.reviewed_whole:
            raise Refused(f"“{document}” has {counted(len(found), 'error')} to mend before review.", found)
        faulty = {fault.item for fault in found}
        sent: list[Item] = []
        held_back: list[Item] = []
        for item in _due(contents, only):
            is_faulty = item in faulty or errors(format.own_errors(header.content, item.kind, item.content))
            (held_back if is_faulty else sent).append(item)
        if not sent:
            raise Refused(
                f"{counted(len(held_back), 'item')} cannot go to review with errors. Mend those first."
                if held_back
                else "Nothing here needs review: it is approved, in review already, or still to be fixed."
            )
        return Submission(_make_batches(actor, contents, sent), sent, held_back)


def _due(contents: Contents, only: Collection[Item] | None) -> list[Item]:
    progress = Progress.of(contents)
    if only is None or contents.format.reviewed_whole:
        return progress.unsubmitted
    due = {item for item in contents.items if not item.is_removed} & set(only)
    open_states = (State.DRAFT, State.MARKED)
    return [item for item in contents.items if item in due and progress.review.state_of(item) in open_states]


def _make_batches(actor: Actor, contents: Contents, items: list[Item]) -> list[Batch]:
    by_group = format_for(contents.document).batches_by_group(contents.header.content)
    size = len(items) if contents.format.reviewed_whole else settings.BATCH_SIZE
    header = [item for item in items if item.is_header]
    groups: dict[str, list[Item]] = defaultdict(list)
    for item in items[len(header) :]:
        groups[item.group if by_group else ""].append(item)
    chunks = [
        (group, members[start : start + size])
        for group, members in groups.items()
        for start in range(0, len(members), size)
    ] or [("", [])]
    chunks[0][1][:0] = header  # one more item in the first batch, rather than a batch to itself
    batches = Batch.objects.bulk_create(
        Batch(document=contents.document, group=group, author=actor.user) for group, _ in chunks
    )
    Entry.objects.bulk_create(
        Entry(batch=batch, item=item)
        for batch, (_, chunk) in zip(batches, chunks, strict=True)
        for item in chunk
    )
    return batches
