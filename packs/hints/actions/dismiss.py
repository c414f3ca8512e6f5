from closer_cms.accounts.roles import Actor
from closer_cms.core.refusals import Stale
from closer_cms.storage.lock import library_lock
from packs.hints.catalogue import current_catalogue
from packs.hints.models import Dismissal
from packs.rules.hints.wording import TextPair, pair_of


def dismiss(actor: Actor, pair: TextPair) -> None:
    """Say that two texts are not duplicates. That holds until either changes."""
    actor.require_any("judge look-alikes")
    first, second = pair_of(*pair)
    if not {first, second} <= current_catalogue().texts.keys():
        raise Stale("One of those questions has changed since you saw it. Here is how things stand now.")
    with library_lock():
        Dismissal.objects.get_or_create(first=first, second=second, defaults={"author": actor.user})


def reopen(actor: Actor, pair: TextPair) -> None:
    actor.require_any("judge look-alikes")
    first, second = pair_of(*pair)
    with library_lock():
        Dismissal.objects.filter(first=first, second=second).delete()
