"""A guide, a thread and an assignment for the demo."""

from datetime import timedelta

from django.utils import timezone

from closer_cms.accounts.roles import Actor
from closer_cms.core.sources import HEADER
from closer_cms.review.models import Entry
from closer_cms.team.actions.assignments import assign
from closer_cms.team.actions.guides import write_guide
from closer_cms.team.actions.threads import comment
from closer_cms.team.work import Work

GUIDE = """\
- Write as a friend would ask it, in **one breath**.
- Every option should be somebody's honest answer.
- No chores, and no homework on the relationship."""


def install(editor: Actor, reviewer: Actor, lead: Actor) -> None:
    """Call it after the formats' demos: it uses the first batch that they leave waiting."""
    entry = Entry.objects.waiting().exclude(item__kind=HEADER).earliest("pk")
    write_guide(lead, None, GUIDE)
    asked = comment(reviewer, entry.item, f"@{editor.user} would a couple who met last month get this one?")
    comment(editor, asked.comment.thread, f"I think so, it needs no shared past. @{lead.user}, do you agree?")
    today = timezone.localdate()
    assign(lead, Work(entry.batch), reviewer.user, today + timedelta(days=2))
    assign(lead, Work(entry.batch.document), editor.user, today + timedelta(days=7))
