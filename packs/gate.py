"""The sample gate: before a release, a reviewer finds 8 in 10 of each changed day's questions fun."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from django.db import models
from django.db.models import Max

from closer_cms.library.contents import Contents
from closer_cms.library.models import Item, Shelf
from closer_cms.review.models import Verdict
from packs.models import Draw, DrawnQuestion
from packs.rules.header import plan_of
from packs.rules.questions import DAY_TAGS

SAMPLE_SIZE = 10
PASS_MARK = Fraction(8, 10)


class Status(models.TextChoices):
    DUE = "due", "needs a sample drawn"
    OPEN = "open", "has a sample that is being judged"
    FAILED = "failed", "failed its sample, whose marks are still open"
    PASSED = "passed", "passed its sample"


@dataclass(frozen=True)
class Gate:
    day: str
    questions: list[Item]
    draw: Draw | None
    status: Status

    def __str__(self) -> str:
        return f"{self.day.title() or 'The pack'} {self.status.label}."


def by_day(pack: Contents) -> dict[str, list[Item]]:
    days: dict[str, list[Item]] = {day: [] for day in (*DAY_TAGS, "")}
    for item in pack.live:
        days[item.group].append(item)
    return {day: items for day, items in days.items() if items}


def gates(pack: Contents) -> list[Gate]:
    """One for each day whose words differ from what last shipped."""
    if not plan_of(pack.header.content).enforces("review_policy"):
        return []
    days = {day: items for day, items in by_day(pack).items() if not all(i.has_shipped_words for i in items)}
    if not days:
        return []
    latest, open_marks = pack.cohort.look_up(_latest_draws), pack.cohort.look_up(_open_marks)
    draws = {day: latest.get((pack.document.pk, day)) for day in days}
    return [
        Gate(day, items, draws[day], _status(draws[day], items, open_marks)) for day, items in days.items()
    ]


def _latest_draws(packs: Sequence[int]) -> dict[tuple[int, str], Draw]:
    last = Draw.objects.filter(pack__in=packs).values("pack", "day").annotate(last=Max("pk")).values("last")
    draws = Draw.objects.filter(pk__in=last).select_related("pack").prefetch_related("questions")
    return {(draw.pack_id, draw.day): draw for draw in draws}


def _open_marks(packs: Sequence[int]) -> set[int]:
    marks = Verdict.objects.open_marks().filter(item__document__in=packs, item__shelf=Shelf.LIVE)
    return set(marks.values_list("pk", flat=True))


def _status(draw: Draw | None, questions: list[Item], open_marks: set[int]) -> Status:
    if draw is None:
        return Status.DUE
    drawn: list[DrawnQuestion] = list(draw.questions.all())
    not_fun = {question.item_id for question in drawn if question.is_fun is False}
    unjudged = {question.item_id for question in drawn if question.is_fun is None}
    as_drawn = {item.pk for item in questions if draw.drawn_from.get(str(item.pk)) == item.words_hash}
    # Patching what the draw itself marked is part of passing it, up to the release that it was for.
    covered = as_drawn | not_fun if draw.released_version == draw.pack.released_version else as_drawn
    is_current = all(item.pk in covered or item.has_shipped_words for item in questions)
    can_pass = Fraction(len(drawn) - len(not_fun), len(drawn)) >= PASS_MARK
    if is_current and can_pass and unjudged <= as_drawn:
        return Status.OPEN if unjudged else Status.PASSED
    has_passed = can_pass and not unjudged
    return Status.FAILED if not has_passed and any(q.mark_id in open_marks for q in drawn) else Status.DUE
