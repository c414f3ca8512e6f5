import math
import operator
import random
from itertools import combinations

import pytest

from questionnaires.cuddler.rules.routing import Question
from questionnaires.cuddler.rules.vocabulary import ANSWER_TYPES, VALUELESS, operators_for
from tests.questionnaires.cuddler.builders import question, rule

OPTIONS = list("abcd")
SUBSETS = [list(chosen) for size in range(1, 5) for chosen in combinations(OPTIONS, size)]
DAYS = [f"2030-01-0{day}" for day in range(1, 8)]

# For each type: the values that rules may name, and answers of every kind that those can tell apart.
WORLDS = {
    "short-text": (["x", "y", "", " "], ["x", "y", "z", "", " "]),
    "long-text": (["x", "Example answer"], ["x", "Example answer", "z"]),
    "select-one": (OPTIONS, OPTIONS),
    "select-many": (SUBSETS, [[], *SUBSETS]),
    "number": ([-1, 0, 0.5, 1, 1.0, 3], [quarter / 4 for quarter in range(-8, 17)]),
    "percentage": ([0, 0.5, 99, 100], [0, 0.25, 0.5, 50, 99, 99.5, 100]),
    "date": (
        ["0001-01-01", DAYS[1], DAYS[2], DAYS[4], "9999-12-31"],
        ["0001-01-01", *DAYS, "9999-12-31"],
    ),
}


def matches(name, value, answer):
    """The documented table of operators, written a second time and as plainly as possible."""
    empty = answer in (None, [], "", " ")
    if name in VALUELESS:
        return {"always": True, "is-empty": empty, "is-not-empty": not empty}[name]
    if name == "not-equals":
        return not matches("equals", value, answer)
    if empty:
        return False
    if name.startswith("includes"):
        return (any if name == "includes-any" else all)(member in answer for member in value)
    if name == "equals":
        return answer == value
    compare = operator.gt if name.startswith("greater") else operator.lt
    return compare(answer, value) or (name.endswith("equal") and answer == value)


def first_match(conditions, answer):
    return next((n for n, (name, value) in enumerate(conditions, 1) if matches(name, value, answer)), None)


@pytest.mark.parametrize("answer_type", ANSWER_TYPES)
def test_live_routes_are_those_that_brute_force_finds(answer_type):
    values, answers = WORLDS[answer_type]
    chance = random.Random(answer_type)
    names = [name for name in operators_for(answer_type) for _ in range(1 if name in VALUELESS else 6)]
    for _ in range(1000):
        conditions = [
            (name, None if name in VALUELESS else chance.choice(SUBSETS if "includes" in name else values))
            for name in chance.choices(names, k=chance.randint(1, 8))
        ]
        asked = Question(question("q", answer_type, *(rule(*pair) for pair in conditions), options=OPTIONS))
        expected = {
            answer_index: first_match(conditions, a) for answer_index, a in enumerate([None, *answers])
        }

        assert {route.number for route in asked.live_routes} == set(expected.values()), conditions
        assert [asked.route_for(a).number for a in [None, *answers]] == list(expected.values()), conditions
        assert all(first_match(conditions, a) == route.number for route, a in asked.live_routes.items())


def live(answer_type, *rules, options=()):
    return [
        route.number for route in Question(question("q", answer_type, *rules, options=options)).live_routes
    ]


def test_a_rule_that_only_a_selection_named_nowhere_takes_is_live():
    singles = [rule("equals", [option]) for option in "abc"]
    assert live("select-many", *singles, rule("is-not-empty"), options="abc") == [1, 2, 3, 4, None]


def test_fifty_options_are_analysed_without_trying_their_subsets():
    options = [f"o{number}" for number in range(50)]
    rules = [
        rule("equals", options[:49]),
        rule("includes-all", options[48:]),
        rule("includes-all", options[:49]),
    ]
    assert live("select-many", *rules, options=options) == [1, 2, None]


@pytest.mark.parametrize(
    ("low", "high", "room"),
    [(1.0, math.nextafter(1, 2), False), (1.0, 1.000000000000001, True), (10**400, 10**400 + 1, False)],
)
def test_a_gap_counts_only_if_a_number_fits_in_it(low, high, room):
    rules = rule("less-than-or-equal", low), rule("greater-than-or-equal", high), rule("is-not-empty")
    assert (3 in live("number", *rules)) is room
