"""Chooses which questions are free, so that the free ones are a fair taste of the whole pack."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence

from closer_cms.core.canonical import JsonObject
from closer_cms.core.diff import in_words
from closer_cms.core.refusals import Refused
from packs.rules.plan import Plan
from packs.rules.questions import day_of, is_wildcard

Trait = tuple[str, str]


def traits_of(question: JsonObject) -> tuple[Trait, ...]:
    """What the free questions are spread over."""
    return (
        ("type", in_words(question.get("type"))),
        ("depth", in_words(question.get("depth"))),
        ("weekday", day_of(question)),
    )


def balanced(questions: Sequence[JsonObject], fixed: Container[int], plan: Plan) -> dict[int, str]:
    """The fewest changes of access, by index, that meet the plan, or come as near as the `fixed` ones let."""
    wildcards = {index for index, question in enumerate(questions) if plan.daily and is_wildcard(question)}
    traits = {index: traits_of(q) for index, q in enumerate(questions) if index not in wildcards}
    free = {index for index in traits if questions[index].get("access") == "free"}
    wanted = _free_wanted(len(traits), plan)
    movable = traits.keys() - free if wanted > len(free) else free
    free ^= _spread(traits, free, [index for index in sorted(movable) if index not in fixed], wanted)
    accesses = {
        index: "free" if index in free or index in wildcards else "premium" for index in range(len(questions))
    }
    return {
        i: access for i, access in accesses.items() if i not in fixed and questions[i].get("access") != access
    }


def _free_wanted(size: int, plan: Plan) -> int:
    """A pack that is not full yet gets the plan's share."""
    room = plan.free + plan.premium
    if size > room:
        raise Refused(
            f"No split of {size} questions fits a plan with room for {room}. Move {size - room} to the bench first."
        )
    return round(size * plan.free / room) if size else 0


def _spread(
    traits: dict[int, tuple[Trait, ...]], free: set[int], movable: list[int], wanted: int
) -> set[int]:
    """Change, one at a time, a question of the traits that are furthest from their share of the free ones."""
    step = 1 if wanted > len(free) else -1
    sizes = Counter(trait for own in traits.values() for trait in own)
    free_sizes = Counter(trait for index in free for trait in traits[index])
    owed = {trait: size * wanted / len(traits) - free_sizes[trait] for trait, size in sizes.items()}
    alike = defaultdict(list)
    for index in movable[::-step]:  # the earliest become free, and the latest premium
        alike[traits[index]].append(index)
    chosen = set()
    for _ in range(min(abs(wanted - len(free)), len(movable))):
        kind = max(
            (kind for kind, indexes in alike.items() if indexes),
            key=lambda kind: step * sum(owed[trait] for trait in kind),
        )
        chosen.add(alike[kind].pop())
        for trait in kind:
            owed[trait] -= step
    return chosen
