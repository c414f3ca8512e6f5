"""What a reviewer is shown about each item."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from closer_cms.accounts.roles import Actor
from closer_cms.core.canonical import JsonObject
from closer_cms.library.contents import Contents, Fault
from closer_cms.library.formats import format_for
from closer_cms.library.models import Item, Revision
from closer_cms.review.actions.verdicts import Seen
from closer_cms.review.models import Verdict
from closer_cms.review.permission import barred
from closer_cms.review.state import Review


@dataclass
class Card:
    item: Item
    findings: list[Fault]
    marks: list[Verdict]
    """The open ones."""

    is_approved: bool
    is_own: bool
    before: JsonObject | None
    """The content that review last saw, to compare with."""

    replaced: Item | None
    replaced_marks: list[Verdict]

    state: str = "waiting"
    """Or, once decided on this page: approved, marked, or changed (approved, but edited since)."""

    @property
    def seen(self) -> Seen:
        return Seen(self.item.pk, self.item.words_hash, self.marks[-1].pk if self.marks else 0)


def cards_for(
    actor: Actor, contents: Contents, items: Sequence[Item], since: datetime | None = None
) -> list[Card]:
    """With `since`, each card compares its item with what review had seen of it by then."""
    findings: dict[Item | None, list[Fault]] = defaultdict(list)
    format = format_for(contents.document)
    for fault in (*format.faults(contents), *format.hints(contents)):
        findings[fault.item].append(fault)
    replaced = {item.pk: item for item in contents.items if not item.is_live}
    review = Review.of(
        [*items, *(replaced[item.replaces_id] for item in items if item.replaces_id in replaced)]
    )
    own = barred(actor, items)
    before = _last_seen(items, since, approved_only=contents.format.reviewed_whole) if since else {}
    return [
        Card(
            item,
            findings[item],
            review.marks.get(item.pk, []),
            is_approved=review.approval_of(item) is not None,
            is_own=item.pk in own,
            before=before.get(item.pk),
            replaced=None if item.has_shipped else replaced.get(item.replaces_id or 0),
            replaced_marks=review.marks.get(item.replaces_id or 0, []),
        )
        for item in items
    ]


def _last_seen(items: Sequence[Item], since: datetime, *, approved_only: bool) -> dict[int, JsonObject]:
    verdicts = Verdict.objects.standing().filter(item__in=items, given_at__lt=since)
    # Later rows win, so sorting approvals last prefers them to any mark.
    verdicts = verdicts.order_by("-is_mark", "pk") if approved_only else verdicts
    judged_at = dict(verdicts.values_list("item", "given_at"))
    revisions = Revision.objects.filter(item__in=judged_at).order_by("pk")
    return {
        item: content
        for item, content, made_at in revisions.values_list("item", "content", "change__made_at")
        if made_at <= judged_at[item]
    }
