"""Where an item stands in review. Always derived from its verdicts, never stored."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.expressions import Combinable

from closer_cms.library.contents import Contents
from closer_cms.library.models import DELETION_HASH, Item
from closer_cms.review.models import Entry, EntryQuerySet, Verdict
from closer_cms.storage.among import among


class State(models.TextChoices):
    DRAFT = "draft", "Not submitted"
    WAITING = "waiting", "In review"
    MARKED = "marked", "Sent back"
    APPROVED = "approved", "Approved"
    SHIPPED = "shipped", "Shipped"


class Approvals(Mapping[tuple[int, str], Verdict]):
    """Most pages ask only whether words are approved, so the verdicts are read when one is first wanted."""

    def __init__(self, keys: dict[tuple[int, str], int]) -> None:
        self._keys = keys

    def __contains__(self, words: object) -> bool:
        return words in self._keys

    def __getitem__(self, words: tuple[int, str]) -> Verdict:
        key = self._keys[words]
        return self._verdicts[key]

    def __iter__(self) -> Iterator[tuple[int, str]]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

    @cached_property
    def _verdicts(self) -> dict[int, Verdict]:
        return {verdict.pk: verdict for verdict in Verdict.objects.filter(pk__in=among(self._keys.values()))}


@dataclass(frozen=True)
class Review:
    """The review of some items, read in a few queries however many they are."""

    approvals: Mapping[tuple[int, str], Verdict]
    """Those that hold, by item and hash."""

    marks: dict[int, list[Verdict]]
    """Those that are open, by item."""

    waiting: dict[int, int]
    """The batch that each item waits in."""

    @classmethod
    def of(cls, items: Iterable[Item]) -> "Review":
        keys = among(item.pk for item in items)
        verdicts = Verdict.objects.standing().filter(item__in=keys)
        return cls._read(verdicts, Entry.objects.filter(item__in=keys))

    @classmethod
    def of_documents(cls, *keys: int) -> "Review":
        verdicts = Verdict.objects.standing().filter(item__document__in=among(keys))
        return cls._read(verdicts, Entry.objects.filter(batch__document__in=among(keys)))

    @classmethod
    def _read(cls, verdicts: QuerySet[Verdict], entries: EntryQuerySet) -> "Review":
        runs: dict[int, list[Any]] = {}
        for verdict in verdicts.values_list("pk", "item", "words_hash", "is_mark", named=True):
            run = runs.setdefault(verdict.item, [])
            if run and run[-1].is_mark != verdict.is_mark:
                run.clear()  # overruled
            run.append(verdict)
        holding = [verdict for run in runs.values() for verdict in run]
        marks: dict[int, list[Verdict]] = {}
        marked = [verdict.pk for verdict in holding if verdict.is_mark]
        for mark in Verdict.objects.filter(pk__in=among(marked)) if marked else ():
            marks.setdefault(mark.item_id, []).append(mark)
        return cls(
            Approvals({(v.item, v.words_hash): v.pk for v in holding if not v.is_mark}),
            marks,
            dict(entries.waiting().values_list("item", "batch")),
        )

    @cached_property
    def patched(self) -> set[int]:
        """The marked items in which what their latest mark asked for has changed. A third query."""
        latest = Verdict.objects.filter(pk__in=among(run[-1].pk for run in self.marks.values()))
        return {mark.item_id for mark in latest.with_marked_content() if mark.is_patched}

    def approval_of(self, item: Item) -> Verdict | None:
        return self.approvals.get((item.pk, item.words_hash))

    def is_cleared(self, item: Item) -> bool:
        """Whether these words may ship. Shipped words ship again, marked or not."""
        return item.has_shipped_words or (item.pk, item.words_hash) in self.approvals

    def state_of(self, item: Item) -> State:
        if item.pk in self.waiting:
            return State.WAITING
        if item.pk in self.marks:
            return State.MARKED
        if item.has_shipped_words:
            return State.SHIPPED
        return State.APPROVED if (item.pk, item.words_hash) in self.approvals else State.DRAFT


def in_state(items: QuerySet[Item], state: str) -> QuerySet[Item]:
    """Those of the items for which `Review.state_of` gives this state, chosen by the database."""
    waiting = Q(pk__in=Entry.objects.waiting().values("item"))
    marked = Q(pk__in=Verdict.objects.binding_marks().values("item"))
    shipped = Q(shipped_hash=F("words_hash")) & ~Q(shipped_hash="")
    approvals = Verdict.objects.approvals().not_overruled()
    approved = Exists(approvals.filter(item=OuterRef("pk"), words_hash=OuterRef("words_hash")))
    conditions: dict[State, list[Q | Combinable]] = {
        State.WAITING: [waiting],
        State.MARKED: [marked, ~waiting],
        State.SHIPPED: [shipped, ~waiting, ~marked],
        State.APPROVED: [~shipped, ~waiting, approved],
        State.DRAFT: [~shipped, ~waiting, ~marked, ~approved],
    }
    return items.filter(*conditions[State(state)])


def marked_for(items: QuerySet[Item], reason: str) -> QuerySet[Item]:
    """Those of the items with an open mark that gives this reason."""
    # SQLite cannot ask whether a JSON list holds a value. An id has no character that JSON would escape.
    marks = Verdict.objects.open_marks().filter(reasons__icontains=f'"{reason}"')
    return items.filter(pk__in=marks.values("item"))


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
        """With the header as one."""
        return self._count(to_be_cleared(self.contents))

    @cached_property
    def question_counts(self) -> dict[State, int]:
        return self._count(item for item in to_be_cleared(self.contents) if not item.is_header)

    @property
    def header_state(self) -> State:
        return self.review.state_of(self.contents.header)

    def _count(self, items: Iterable[Item]) -> dict[State, int]:
        counts = Counter(map(self.review.state_of, items))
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
