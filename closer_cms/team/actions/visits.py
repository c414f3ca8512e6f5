"""Noting who has a batch on their screen."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from closer_cms.accounts.roles import Actor
from closer_cms.review.models import Batch
from closer_cms.storage.lock import library_lock, writer_with
from closer_cms.team.models import Visit

# static/team/team.js reports every 20 seconds.
STILL_THERE = timedelta(seconds=50)


def visit(actor: Actor, batch: Batch) -> list[User]:
    """Returns who else is there. Looking is no deed, so it records no event."""
    actor.require_any("open a batch")
    with writer_with(patience=0), library_lock():  # the next report will do
        Visit.objects.filter(seen_at__lt=timezone.now() - STILL_THERE).delete()
        Visit.objects.update_or_create(batch=batch, person=actor.user)
        others = Visit.objects.filter(batch=batch).exclude(person=actor.user).select_related("person")
        return [other.person for other in others.order_by("pk")]
