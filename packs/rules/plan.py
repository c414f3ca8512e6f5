"""A pack's plan: its counts, its access and its policies."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace

from closer_cms.core import file_names
from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.findings import Finding
from closer_cms.core.values import as_object, is_filled, quoted
from packs.rules import book
from packs.rules.questions import TYPES

DAILY_ID = "daily_single_choice_weekly_v1"
PACK_ACCESSES = ("mixed", "free", "premium")
TARGET_MIX = {"multi_choice": 90, "single_choice": 30, "scale": 15, "this_or_that": 10, "written": 5}

DAILY_POLICIES = {
    "question_type_policy": "single_choice_only",
    "review_policy": "weekday_batch_loop_required",
    "patch_policy": "fix_marked_ids_only",
    "mass_rewrite_policy": "requires_over_60_percent_shared_failure",
    "content_policy": "fun_first_daily_game_questions",
}

EXCEPTIONAL = ("total", "free", "premium", "written", "wildcards", "exact", "types", "tags", "numeric_depth")
"""The fields that make a plan an exception when they differ from the standard."""


@dataclass(frozen=True)
class Plan:
    daily: bool = False
    access: str = "mixed"
    total: int = 150
    free: int = 45  # in the daily pack, `free` and `premium` count weekday questions only
    premium: int = 105
    written: int = 5
    wildcards: int = 0
    exact: bool = False  # whether a release must reach the counts, not only stay within them
    types: tuple[str, ...] = tuple(TYPES)
    tags: tuple[str, ...] = ()
    numeric_depth: bool = False
    reason: str = ""
    mix_note: str = ""
    file_name: str = ""
    policies: Mapping[str, Json] = field(default_factory=dict)

    @classmethod
    def standard(cls, pack_id: Json, access: Json = "mixed") -> "Plan":
        """The plan that a new pack of this id and access gets."""
        if pack_id == DAILY_ID:
            return DAILY
        if access == "free":
            return cls(access="free", free=150, premium=0)
        if access == "premium":
            return cls(access="premium", free=0, premium=150)
        return cls()

    @classmethod
    def from_json(cls, stored: Json) -> "Plan":
        """Reads what `to_json` wrote. A manifest's plan has passed the manifest's schema first."""
        known: JsonObject = {
            name: value for name, value in as_object(stored).items() if name in cls.__match_args__
        }
        plan = cls(**known)
        return replace(plan, types=tuple(plan.types), tags=tuple(plan.tags))

    def to_json(self) -> JsonObject:
        policies = {name: self.policies[name] for name in DAILY_POLICIES if name in self.policies}
        return asdict(self) | {"types": list(self.types), "tags": list(self.tags), "policies": policies}

    def updated_by(self, pack: JsonObject) -> "Plan":
        """This plan with the access and the policies that a pack's file states."""
        plan = replace(self, policies={**self.policies, **{k: pack[k] for k in DAILY_POLICIES if k in pack}})
        access = pack.get("access")
        if access not in PACK_ACCESSES or access == self.access or self.daily:
            return plan
        counts = self if self.exceptions else Plan.standard("", access)
        return replace(plan, access=access, free=counts.free, premium=counts.premium)

    @property
    def exceptions(self) -> list[str]:
        standard = DAILY if self.daily else Plan.standard("", self.access)
        return [name for name in EXCEPTIONAL if getattr(self, name) != getattr(standard, name)]

    @property
    def kind(self) -> str:
        return "exception" if self.exceptions else "daily" if self.daily else "standard"

    @property
    def allowed_types(self) -> tuple[str, ...]:
        return ("single_choice",) if self.enforces("question_type_policy") else self.types

    def enforces(self, policy: str) -> bool:
        return self.policies.get(policy) == DAILY_POLICIES[policy]

    def file_of(self, pack_id: str) -> str:
        return self.file_name or f"{pack_id}.json"

    def in_words(self) -> list[str]:
        """The plan for people, a sentence or two to a line."""
        bound = "Exactly" if self.exact else "At most"
        counts = f"{bound} {self.total} questions: {self.free} free and {self.premium} premium"
        counts += f" on weekdays, and {self.wildcards} free wildcards." if self.daily else "."
        lines = [
            f"{self.kind.capitalize()} plan. {counts}",
            "written" in self.allowed_types and f"At most {self.written} written.",
            len(self.allowed_types) < len(TYPES) and f"Types: {', '.join(self.allowed_types)}.",
            self.tags and f"Every question is tagged {', '.join(self.tags)}.",
            self.numeric_depth and "Depth may be a number.",
            self.exceptions and f"Reason for the exception: {self.reason}",
            self.mix_note and f"Type mix: {self.mix_note}",
        ]
        return [line for line in lines if isinstance(line, str) and line]


DAILY = Plan(
    daily=True,
    total=511,
    free=75,
    premium=425,
    written=0,
    wildcards=11,
    exact=True,
    types=("single_choice",),
    file_name="daily_fun_multiple_choice_v3.json",
    policies=DAILY_POLICIES,
)


def check_plan(plan: Plan, pack_id: str) -> Iterator[Finding]:
    if plan.daily != (pack_id == DAILY_ID):
        yield book.PLAN.at((), f"The daily plan and the id {DAILY_ID} go together. Start a new pack instead.")
    if plan.exceptions and not is_filled(plan.reason):
        yield book.PLAN.at(("reason",), "This plan departs from the standard one. Write down why.")
    if not plan.types:
        yield book.PLAN.at(("types",), "Allow at least one question type.")
    parts = plan.free + plan.premium + plan.wildcards
    if parts < plan.total or (plan.exact and parts > plan.total):
        yield book.PLAN.at(
            ("total",), f"The parts add up to {parts}, but the total is {plan.total}. Make them agree."
        )
    if plan.daily and not is_wildcard_pool(plan.wildcards):
        yield wildcard_pool_finding(plan.wildcards).under("wildcards")
    name = plan.file_of(pack_id)
    if not file_names.is_safe(name) or not name.endswith(".json"):
        message = f"{quoted(name)} is not a safe name for a .json file. {file_names.ADVICE}"
        yield book.FILE_NAME.at(("file_name",), message)


def is_wildcard_pool(size: int) -> bool:
    return size % 2 != 0 and size % 5 != 0


def wildcard_pool_finding(size: int) -> Finding:
    return book.WILDCARD_POOL.at(
        (),
        f"With {size} wildcards, one every 10 days, some would never come up. "
        "Use a number that neither 2 nor 5 divides, such as 11.",
    )
