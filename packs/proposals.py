"""Which questions to bring in from the bench, and which to bench. A proposal writes nothing."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass

from closer_cms.core.canonical import JsonObject
from closer_cms.core.findings import errors
from closer_cms.library.contents import Contents
from closer_cms.library.models import Item, Shelf
from packs.rules.header import plan_of
from packs.rules.lineup import Lineup, Seat
from packs.rules.plan import Plan
from packs.rules.question_checks import check_question
from packs.rules.questions import plain_text


@dataclass(frozen=True)
class Fill:
    seats: dict[Item, Seat]
    """The best first."""

    passed_over: Counter[str]
    """How many on the bench were no candidates, by cause."""


@dataclass(frozen=True)
class Trim:
    surplus: list[Item]
    """Those that the plan has no place for, the weakest first."""

    for_variety: list[Item]
    """Those of a type or weekday that has more than its share, as many as the bench could replace."""


def propose_fill(pack: Contents, worst_first: Sequence[Item], sent_back: Container[int]) -> Fill:
    """`worst_first` holds the pack's questions and its bench, and `sent_back` the keys of those with a mark."""
    plan = plan_of(pack.header.content)
    candidates, passed_over = _candidates(pack, plan, worst_first, sent_back)
    seats = Lineup(plan, [item.content for item in pack.live]).seat(candidates)
    return Fill({item: seats[item] for item in candidates if item in seats}, passed_over)


def propose_trim(pack: Contents, worst_first: Sequence[Item], sent_back: Container[int]) -> Trim:
    """Sound questions get their places first, and among them those that the app has, which keep their access."""
    plan, live = plan_of(pack.header.content), [item for item in worst_first if item.is_live]
    faulty = {item for item in live if errors(check_question(item.content, plan))}

    def claim(item: Item) -> tuple[bool, bool, bool]:
        return item in faulty, item.pk in sent_back, not item.has_shipped

    lineup, seats = Lineup(plan), dict[Item, Seat]()
    for tier in sorted({claim(item) for item in live}):
        members = {item: item.content for item in reversed(live) if claim(item) == tier}
        seats |= lineup.seat(members, keep_access=not tier[-1])
    weakest_first = sorted(live, key=claim, reverse=True)

    on_target = Lineup(plan, [item.content for item, seat in seats.items() if seat.is_wanted])
    arrivals = on_target.seat(_candidates(pack, plan, worst_first, sent_back)[0])
    replaceable = max(0, sum(seat.is_wanted for seat in arrivals.values()) - lineup.room)
    off_target = [item for item in weakest_first if item in seats and not seats[item].is_wanted]
    return Trim([item for item in weakest_first if item not in seats], off_target[:replaceable])


def _candidates(
    pack: Contents, plan: Plan, worst_first: Sequence[Item], sent_back: Container[int]
) -> tuple[dict[Item, JsonObject], Counter[str]]:
    """The benched questions that could come in as they are, given an access and a depth. The best first."""
    texts = {plain_text(item.label) for item in pack.live}
    placed = {"depth": "light", "access": "free" if plan.access == "mixed" else plan.access}
    candidates, passed_over = {}, Counter[str]()
    for item in (item for item in reversed(worst_first) if item.shelf == Shelf.BENCH):
        if errors(check_question(placed | item.content | {"access": placed["access"]}, plan)):
            passed_over["with errors"] += 1
        elif item.pk in sent_back:
            passed_over["sent back"] += 1
        elif plain_text(item.label) in texts:
            passed_over["repeating another question"] += 1
        else:
            candidates[item] = item.content
            texts.add(plain_text(item.label))
    return candidates, passed_over
