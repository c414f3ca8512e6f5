"""Breaking the deadlock in which every reviewer has had a hand in an item's words."""

from django.contrib.auth.models import User

from closer_cms.accounts.roles import Actor, Role, possible_reviewers
from closer_cms.core.refusals import Refused, Stale
from closer_cms.core.values import listed
from closer_cms.events.record import record
from closer_cms.library.models import Item
from closer_cms.review.actions.verdicts import CHANGED, Seen
from closer_cms.review.models import Waiver
from closer_cms.storage.lock import library_lock


def waive(actor: Actor, seen: Seen) -> list[User]:
    """Let an item's earlier writers approve the last one's change, when every reviewer has touched it."""
    actor.require(Role.LEAD, "let a writer approve")
    with library_lock():
        item = Item.objects.filter(pk=seen.item_id, words_hash=seen.words_hash).first()
        if item is None:
            raise Stale(CHANGED)
        reviewers = list(possible_reviewers())
        if free := [reviewer.username for reviewer in reviewers if reviewer.pk not in item.writers]:
            raise Refused(f"{listed(free)} can approve this as it is. Ask them.")
        earlier = [reviewer for reviewer in reviewers if reviewer.pk != item.writers[-1]]
        if not earlier:
            raise Refused("The only reviewer made the last change. Give someone else the Reviewer role.")
        Waiver.objects.bulk_create(
            Waiver(item=item, words_hash=item.words_hash, reviewer=reviewer, lead=actor.user)
            for reviewer in earlier
        )
        people = [reviewer.pk for reviewer in earlier]
        record(actor, "waiver.granted", document=item.document, item=item, people=people)
        return earlier
