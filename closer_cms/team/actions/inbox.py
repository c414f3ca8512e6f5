"""What a person does with their own inbox. It is nobody else's business, so no event is recorded."""

from datetime import timedelta

from django.utils import timezone

from closer_cms.accounts.roles import Actor
from closer_cms.storage.lock import library_lock
from closer_cms.team.models import MailChoice, Notice

READ_ARE_KEPT = timedelta(days=60)


def mark_read(actor: Actor, last: int, *, whole_inbox: bool = False) -> None:
    """Mark the line that ends with the notice `last`, or every line. What came later stays unread."""
    actor.require_any("have an inbox")
    now, own = timezone.now(), Notice.objects.filter(person=actor.user)
    shown = own.unread().filter(pk__lte=last)
    with library_lock():
        (shown if whole_inbox else shown.filter(topic__in=own.filter(pk=last).values("topic"))).update(
            read_at=now
        )
        own.filter(read_at__lt=now - READ_ARE_KEPT).delete()


def choose_pace(actor: Actor, pace: MailChoice.Pace) -> None:
    actor.require_any("get mail")
    with library_lock():
        MailChoice.objects.update_or_create(person=actor.user, defaults={"pace": pace})
