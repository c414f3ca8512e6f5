"""Where an item stands in review. Always derived from its verdicts, never stored."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.db import models

from closer_cms.library.contents import Contents
from closer_cms.library.models import DELETION_HASH, Item
from closer_cms.review.models import Entry, EntryQuerySet, Verdict, is_patched


class State(models.TextChoices):
    DRAFT = "draft", "Not submitted"
    WAITING = "waiting", "In review"
    MARKED = "marked", "To fix"
    APPROVED = "approved", "Approved"
    SHIPPED = "shipped", "Shipped"


@dataclass(frozen=True)
class Review:
    """The review of some items, read in two queries however many they are."""

    approvals: dict[tuple[int, str], Verdict]
    """Those that hold, by item and hash."""

    marks: dict[int, list[Verdict]]
    """Those that are open, by item."""

    waiting: dict[int, int]
    """The batch that each item waits in."""

    @classmethod
    def of(cls, items: Iterable[Item]) -> "Review":
        keys = [item.pk for item in items]
        verdicts = Verdict.objects.standing().filter(item__in=keys)
        return cls._read(verdicts, Entry.objects.filter(item__in=keys))

    @classmethod
    def of_documents(cls, *keys: int) -> "Review":
        verdicts = Verdict.objects.standing().filter(item__document__in=keys)
        return cls._read(verdicts, Entry.objects.filter(batch__document__in=keys))

    @classmethod
    def _read(cls, verdicts: Iterable[Verdict], entries: EntryQuerySet) -> "Review":
        by_item: dict[int, list[Verdict]] = {}
        for verdict in verdicts:
            run = by_item.setdefault(verdict.item_id, [])
            if run and run[-1].is_mark != verdict.is_mark:
                run.clear()  # overruled
            run.append(verdict)
        return cls(
            {(v.item_id, v.words_hash): v for run in by_item.values() for v in run if not v.is_mark},
            {item: run for item, run in by_item.items() if run[0].is_mark},
            dict(entries.waiting().values_list("item", "batch")),
        )

    @cached_property
    def patched(self) -> set[int]:
        """The marked items that have been changed since their last mark. This takes a third query."""
        last_marks = Verdict.objects.filter(pk__in=[marks[-1].pk for marks in self.marks.values()])
        return set(last_marks.filter(is_patched()).values_list("item", flat=True))

    def approval_of(self, item: Item) -> Verdict | None:
        return self.approvals.get((item.pk, item.words_hash))

    def is_cleared(self, item: Item) -> bool:
        """Whether these words may ship. Shipped words ship again, marked or not."""
        return item.has_shipped_words or self.approval_of(item) is not None

    def state_of(self, item: Item) -> State:
        if item.pk in self.waiting:
            return State.WAITING
        if item.pk in self.marks:
            return State.MARKED
        if item.has_shipped_words:
            return State.SHIPPED
        return State.APPROVED if self.approval_of(item) else State.DRAFT


def to_be_cleared(contents: Contents) -> list[Item]:
    """What a release of the document needs approved: what it holds, and deletions where they count."""
    return [item for item in contents.items if item.is_live or item.words_hash == DELETION_HASH]


@dataclass(frozen=True)
class Progress:
    """A document's review at a glance."""

    contents: Contents
    review: Review

    @classmethod
    def of(cls, contents: Contents) -> "Progress":
        return cls(contents, Review.of_documents(contents.document.pk))

    @cached_property
    def counts(self) -> dict[State, int]:
        counts = Counter(map(self.review.state_of, to_be_cleared(self.contents)))
        return {state: counts[state] for state in reversed(State) if counts[state]}

    @cached_property
    def uncleared(self) -> dict[State, list[Item]]:
        by_state: dict[State, list[Item]] = {}
        for item in to_be_cleared(self.contents):
            if not self.review.is_cleared(item):
                by_state.setdefault(self.review.state_of(item), []).append(item)
        return by_state

    @cached_property
    def unsubmitted(self) -> list[Item]:
        """New and changed words, and marked items once they are patched.

        In a document that is reviewed whole the fix may lie in another item, so marked ones always go along.
        """
        return [
            item
            for item in to_be_cleared(self.contents)
            if (state := self.review.state_of(item)) is State.DRAFT
            or (
                state is State.MARKED
                and (item.pk in self.review.patched or self.contents.format.reviewed_whole)
            )
        ]
