"""Chooses which questions get a plan's places: the best first, and by type, weekday and access."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import TypeVar

from closer_cms.core.canonical import JsonObject
from closer_cms.core.values import as_text
from packs.rules.plan import TARGET_MIX, Plan
from packs.rules.questions import ACCESSES, WEEKDAY_TAGS, WILDCARD, day_of, is_wildcard

Key = TypeVar("Key")


def type_targets(plan: Plan) -> dict[str, int]:
    """The target mix, shared out over the plan's size and types."""
    whole = sum(TARGET_MIX[kind] for kind in plan.allowed_types)
    return {kind: round(plan.total * TARGET_MIX[kind] / whole) for kind in plan.allowed_types}


def day_targets(plan: Plan) -> dict[str, int]:
    """The daily pack's weekday questions, shared out evenly."""
    each, left_over = divmod(plan.free + plan.premium, len(WEEKDAY_TAGS))
    return {day: each + (index < left_over) for index, day in enumerate(WEEKDAY_TAGS if plan.daily else ())}


@dataclass(frozen=True)
class Seat:
    """A place in the pack, as one question gets it."""

    access: str
    is_wanted: bool
    """Whether the pack was short of the question's type and weekday. If not, it only fills a gap."""


class Lineup:
    """The places that a plan has left."""

    def __init__(self, plan: Plan, seated: Iterable[JsonObject] = ()) -> None:
        self.plan = plan
        self.limits = {"free": plan.free, "premium": plan.premium}
        self.left = Counter(total=plan.total, written=plan.written, wildcards=plan.wildcards, **self.limits)
        self.left["ordinary"] = plan.free + plan.premium
        self.wanted = Counter(type_targets(plan) | day_targets(plan) | {WILDCARD: plan.wildcards})
        for question in seated:
            self._take(question, as_text(question.get("access")))

    @property
    def room(self) -> int:
        return max(0, self.left["total"])

    def seat(self, best_first: Mapping[Key, JsonObject], *, keep_access: bool = False) -> dict[Key, Seat]:
        """Give places to as many as fit. Variety counts for more than access, which is easily changed."""
        seats: dict[Key, Seat] = {}
        for must_be_wanted, must_keep_access in product((True, False), (True, keep_access)):
            for key, question in best_first.items():
                is_wanted = all(self.wanted[trait] > 0 for trait in self._traits(question))
                if key in seats or (must_be_wanted and not is_wanted):
                    continue
                if access := self._access_with_room(question, must_keep_access):
                    seats[key] = Seat(access, is_wanted)
                    self._take(question, access)
        return seats

    def _access_with_room(self, question: JsonObject, must_keep: bool) -> str:
        own = question.get("access")
        possible = ("free",) if self._is_wildcard(question) else ACCESSES
        fitting = [
            access
            for access in possible
            if all(self.left[limit] > 0 for limit in self._counted_in(question, access))
            if access == own or own not in ACCESSES or not must_keep
        ]
        # The emptier share first, so that questions with no access spread over both.
        return max(fitting, key=lambda access: self.left[access] / (self.limits[access] or 1), default="")

    def _take(self, question: JsonObject, access: str) -> None:
        self.left.subtract(self._counted_in(question, access))
        self.wanted.subtract(self._traits(question))

    def _counted_in(self, question: JsonObject, access: str) -> list[str]:
        pool = ["wildcards"] if self._is_wildcard(question) else ["ordinary", *{access} & set(ACCESSES)]
        return ["total", *pool, *(["written"] if question.get("type") == "written" else [])]

    def _traits(self, question: JsonObject) -> list[str]:
        return [as_text(question.get("type")), *([day_of(question)] if self.plan.daily else [])]

    def _is_wildcard(self, question: JsonObject) -> bool:
        return self.plan.daily and is_wildcard(question)
