"""Keeping a walk-through's answers out of its address."""

import secrets
from datetime import timedelta

from django.utils import timezone

from closer_cms.accounts.roles import Actor
from closer_cms.core import limits
from closer_cms.core.canonical import Json, compact
from closer_cms.core.refusals import Refused
from closer_cms.library.models import Document
from closer_cms.storage.lock import library_lock
from questionnaires.cuddler.models import KeptWalk

KEPT_FOR = timedelta(days=30)


def keep_walk(actor: Actor, document: Document, answers: list[Json], key: str = "") -> KeptWalk:
    """A walk whose answers begin with these. The one called `key` is carried on, unless these turn off it."""
    actor.require_any("walk through a questionnaire")
    if len(compact(answers)) > limits.MEGABYTE:
        raise Refused("A walk holds up to a million characters of answers. Shorten this one.")
    with library_lock():
        KeptWalk.objects.filter(walked_at__lt=timezone.now() - KEPT_FOR).delete()
        walk = KeptWalk.objects.filter(document=document, key=key).first()
        if not walk or compact(walk.answers[: len(answers)]) != compact(answers[: len(walk.answers)]):
            walk = KeptWalk(document=document, key=secrets.token_urlsafe(12), answers=[])
        walk.answers, walk.walked_at = max(walk.answers, answers, key=len), timezone.now()
        walk.save()
    return walk
