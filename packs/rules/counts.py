"""A pack's counts against its plan."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.findings import Finding, Rule
from closer_cms.core.values import as_text, listed
from packs.rules import book
from packs.rules.plan import TARGET_MIX, Plan, is_wildcard_pool, wildcard_pool_finding
from packs.rules.questions import is_wildcard

SMALLEST_PACK_WITH_A_MIX = 30
MIX_TOLERANCE = 0.2


@dataclass(frozen=True)
class Tally:
    name: str
    noun: str
    count: int
    limit: int
    exact: bool
    rule: Rule
    way_out: str

    @property
    def is_over(self) -> bool:
        return self.count > self.limit

    @property
    def is_short(self) -> bool:
        return self.exact and self.count < self.limit

    def finding(self) -> Finding:
        gap = abs(self.count - self.limit)
        advice = f"Add {gap} before a release." if self.is_short else f"Change, bench or remove {gap}."
        bound = "needs exactly" if self.exact else "allows"
        return self.rule.at(
            ("questions",),
            f"The pack has {self.count} {self.noun} and its plan {bound} {self.limit}. {advice}",
        )


def counted_as(question: JsonObject) -> tuple[Json, Json, bool]:
    """All that the tallies read of a question."""
    return question.get("access"), question.get("type"), is_wildcard(question)


def tallies(questions: Sequence[JsonObject], plan: Plan) -> list[Tally]:
    ordinary = [q for q in questions if not is_wildcard(q)] if plan.daily else questions
    accesses = [question.get("access") for question in ordinary]
    written = sum(question.get("type") == "written" for question in questions)
    split, of_days = (book.DAILY_COUNTS, " weekday") if plan.daily else (book.SPLIT, "")
    replace = "Replace one of them"
    found = [Tally("total", "questions", len(questions), plan.total, False, book.TOO_MANY, replace)]
    for access, limit in (("free", plan.free), ("premium", plan.premium)):
        if plan.access == "mixed" or (plan.access == access and (plan.exact or limit < plan.total)):
            noun, swap = f"{access}{of_days} questions", f"Swap with a {access} one"
            found.append(Tally(access, noun, accesses.count(access), limit, plan.exact, split, swap))
    if plan.daily:
        wildcards = len(questions) - len(ordinary)
        found.append(Tally("wildcards", "wildcards", wildcards, plan.wildcards, plan.exact, split, replace))
    if "written" in plan.allowed_types:
        rule = book.TOO_MANY_WRITTEN
        found.append(Tally("written", "written questions", written, plan.written, False, rule, replace))
    return found


def overruns(questions: Sequence[JsonObject], plan: Plan) -> list[Finding]:
    return [tally.finding() for tally in tallies(questions, plan) if tally.is_over]


def shortfalls(questions: Sequence[JsonObject], plan: Plan) -> list[Finding]:
    """What a draft may lack and a release may not."""
    found = [tally.finding() for tally in tallies(questions, plan) if tally.is_short]
    if plan.daily and not is_wildcard_pool(wildcards := sum(map(is_wildcard, questions))):
        found.append(wildcard_pool_finding(wildcards).under("questions"))
    return found


def new_overruns(
    title: str, before: Sequence[JsonObject], after: Sequence[JsonObject], plan: Plan
) -> Iterator[Finding]:
    """The counts that a change takes above their limit, or further above it."""
    for old, new in zip(tallies(before, plan), tallies(after, plan), strict=True):
        if not new.is_over or new.count <= old.count:
            continue
        if new.count == old.count + 1:
            message = f"{title} already has {old.count} of {new.limit} {new.noun}. "
            message += f"{new.way_out}, or keep this on the bench."
        else:
            message = f"{title} would have {new.count} {new.noun}, and its plan allows {new.limit}. "
            message += f"Change {new.count - max(old.count, new.limit)} of them, or keep them on the bench."
        yield new.rule.at((), message)


def check_mix(questions: Sequence[JsonObject], plan: Plan) -> Iterator[Finding]:
    size, full = len(questions), sum(TARGET_MIX.values())
    if plan.kind != "standard" or plan.mix_note or len(plan.allowed_types) < len(TARGET_MIX):
        return
    if not SMALLEST_PACK_WITH_A_MIX <= size <= full:
        return
    counts = Counter(as_text(question.get("type")) for question in questions)
    tolerance = 0 if size == full else MIX_TOLERANCE
    off = [
        f"{counts[kind]} {kind} (target {round(target * size / full)})"
        for kind, target in TARGET_MIX.items()
        if abs(counts[kind] / size - target / full) > tolerance
    ]
    if off:
        yield book.TYPE_MIX.at(
            ("questions",),
            f"The pack has {listed(off)}. Even the mix out, or have a lead note why in the plan.",
        )
