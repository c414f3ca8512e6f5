"""Nobody approves their own words, superusers included."""

from collections.abc import Iterable

from django.conf import settings

from closer_cms.accounts.roles import Actor
from closer_cms.library.models import Item
from closer_cms.review.models import Waiver

OWN_WORDS = "You wrote or changed these words, so someone else has to approve them."


def own_words(actor: Actor, items: Iterable[Item]) -> set[int]:
    """The primary keys of the items whose words this person has a hand in, with no lead's waiver."""
    written = {(item.pk, item.words_hash) for item in items if actor.id in item.writers}
    if written:
        written -= set(Waiver.objects.filter(reviewer=actor.user).values_list("item", "words_hash"))
    return {pk for pk, _ in written}


def barred(actor: Actor, items: Iterable[Item]) -> set[int]:
    return set() if settings.ALLOW_SELF_REVIEW else own_words(actor, items)
