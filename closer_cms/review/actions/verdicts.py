"""Approving, marking, and taking either back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.conf import settings
from django.db.models import OuterRef, Q
from django.utils import timezone

from closer_cms.accounts.roles import Actor, Role
from closer_cms.core.findings import errors
from closer_cms.core.reading import UNSTORABLE
from closer_cms.core.refusals import NotAllowed, Refused, Stale
from closer_cms.core.values import listed, quoted
from closer_cms.library.formats import format_for
from closer_cms.library.models import Item
from closer_cms.review.models import Batch, Entry, Scope, Verdict
from closer_cms.review.permission import OWN_WORDS, own_words
from closer_cms.storage.lock import library_lock

CHANGED = (
    "This changed after it was shown to you, so your verdict was not saved. Reload to see the new words."
)
MARKED_SINCE = "Another reviewer has marked this since you opened it. Reload to read their mark first."


@dataclass(frozen=True)
class Seen:
    """An item as a reviewer was shown it."""

    item_id: int
    words_hash: str
    last_mark_id: int = 0

    @classmethod
    def now(cls, item: Item) -> "Seen":
        last_mark = item.verdicts.filter(is_mark=True).values_list("pk", flat=True).last()
        return cls(item.pk, item.words_hash, last_mark or 0)

    @classmethod
    def parse(cls, text: str) -> "Seen":
        match = re.fullmatch(r"(\d{1,18}):(\w*):(\d{1,18})", text, re.ASCII)
        if not match:
            raise Refused("The page did not say which question this is about. Reload it.")
        return cls(int(match[1]), match[2], int(match[3]))

    def __str__(self) -> str:
        return f"{self.item_id}:{self.words_hash}:{self.last_mark_id}"


@dataclass(frozen=True)
class Objection:
    reasons: Sequence[str]
    scope: str = Scope.PROMPT_AND_OPTIONS
    note: str = ""


@dataclass
class Outcome:
    given: list[Verdict] = field(default_factory=list)
    refused: dict[int, Refused] = field(default_factory=dict)


def approve_each(actor: Actor, batch: Batch, shown: Sequence[Seen]) -> Outcome:
    """Approve those that this reviewer may approve and that have not changed; say why not for the rest."""
    actor.require(Role.REVIEWER, "approve")
    outcome, keys = Outcome(), [seen.item_id for seen in shown]
    with library_lock():
        entries = Entry.objects.current().filter(batch=batch, item__in=keys).select_related("item")
        items = {entry.item_id: entry.item for entry in entries}
        marks = Verdict.objects.open_marks().filter(item__in=keys).exclude(reviewer=actor.user)
        last_marks = dict(marks.values_list("item", "pk"))
        own = own_words(actor, items.values())
        header = batch.document.read_header().content
        for seen in {seen.item_id: seen for seen in shown}.values():
            item = items.get(seen.item_id)
            if item is None or item.words_hash != seen.words_hash:
                outcome.refused[seen.item_id] = Stale(CHANGED)
            elif last_marks.get(item.pk, 0) > seen.last_mark_id:
                outcome.refused[item.pk] = Stale(MARKED_SINCE)
            elif item.pk in own and not settings.ALLOW_SELF_REVIEW:
                outcome.refused[item.pk] = NotAllowed(OWN_WORDS)
            elif found := errors(format_for(batch.document).own_errors(header, item.kind, item.content)):
                outcome.refused[item.pk] = Refused(f"This has an error to mend first. {found[0].message}")
            else:
                verdict = Verdict(item=item, words_hash=item.words_hash, reviewer=actor.user)
                verdict.is_self_review = item.pk in own
                outcome.given.append(verdict)
        _record(outcome.given, batch)
    return outcome


def mark(actor: Actor, seen: Seen, objection: Objection, batch: Batch | None = None) -> Verdict:
    return mark_each(actor, [(seen, objection)], batch)[0]


def mark_each(
    actor: Actor, objections: Sequence[tuple[Seen, Objection]], batch: Batch | None = None
) -> list[Verdict]:
    """Mark all of them or none. A question need not be in a batch: shipped ones are marked in a sweep."""
    actor.require(Role.REVIEWER, "mark")
    with library_lock():
        items = Item.objects.select_related("document").in_bulk([seen.item_id for seen, _ in objections])
        marks = []
        for seen, objection in objections:
            item = items.get(seen.item_id)
            if item is None or item.words_hash != seen.words_hash:
                raise Stale(CHANGED)
            check_objection(item, objection)
            marks.append(
                Verdict(
                    item=item,
                    words_hash=item.words_hash,
                    reviewer=actor.user,
                    is_mark=True,
                    reasons=list(dict.fromkeys(objection.reasons)),
                    scope=objection.scope,
                    note=objection.note.strip(),
                )
            )
        _record(marks, batch)
    return marks


def check_objection(item: Item, objection: Objection) -> None:
    known = format_for(item.document).mark_reasons
    unknown = [quoted(reason) for reason in objection.reasons if reason not in known]
    if unknown or not objection.reasons:
        problem = f"{listed(unknown)} is not a reason." if unknown else "A mark needs a reason."
        raise Refused(f"{problem} Choose from {listed(known, 'or')}.")
    if objection.scope not in Scope.values:
        raise Refused(f"{quoted(objection.scope)} is not a scope. Choose {listed(Scope.values, 'or')}.")
    if UNSTORABLE.search(objection.note):
        raise Refused("The note holds a character that cannot be stored. Retype it.")


def withdraw(actor: Actor, verdict: Verdict) -> None:
    """Any reviewer may withdraw a mark. An approval can be undone by its giver, until the words move on."""
    actor.require(Role.REVIEWER, "withdraw a verdict")
    with library_lock():
        verdict = Verdict.objects.select_related("item").get(pk=verdict.pk)
        if verdict.withdrawn_at:
            return
        if not verdict.is_mark:
            _check_undo(actor, verdict)
        elif not Verdict.objects.open_marks().filter(pk=verdict.pk).exists():
            raise Refused("A later approval has closed this mark already.")
        verdict.withdrawn_at, verdict.withdrawn_by = timezone.now(), actor.user
        verdict.save(update_fields=["withdrawn_at", "withdrawn_by"])
        _reopen(verdict)


def _reopen(withdrawn: Verdict) -> None:
    """The item's latest entry falls back on an earlier verdict in the same batch, or waits again."""
    entry = withdrawn.item.entries.select_related("batch").last()
    if entry and entry.verdict_id == withdrawn.pk:
        earlier = Verdict.objects.standing().filter(
            item=entry.item_id, given_at__gte=entry.batch.submitted_at
        )
        entry.verdict = earlier.last()
        entry.save(update_fields=["verdict"])


def _check_undo(actor: Actor, approval: Verdict) -> None:
    if approval.reviewer != actor.user or approval.by_import:
        raise NotAllowed("Only its giver can undo an approval. Mark the question instead.")
    if approval.item.words_hash != approval.words_hash or approval.item.has_shipped_words:
        raise Stale("These words have changed or shipped since you approved them. Mark the question instead.")


def _record(verdicts: list[Verdict], batch: Batch | None) -> None:
    """Store the verdicts, and settle their items' entries: in this batch, and wherever they wait."""
    Verdict.objects.bulk_create(verdicts)
    entries = Entry.objects.filter(item__in=[verdict.item_id for verdict in verdicts])
    latest = Verdict.objects.filter(item=OuterRef("item")).order_by("-pk").values("pk")[:1]
    entries.filter(Q(verdict=None) | Q(batch=batch)).update(verdict=latest)
