"""Random questionnaires, sound and damaged."""

import copy

from hypothesis import settings
from hypothesis import strategies as st

from questionnaires.cuddler.rules.routing import FINISH
from tests.questionnaires.cuddler.builders import every_operator, question, questionnaire, rule, sample

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)

ODD_VALUES = [
    *(None, True, False, 0, 1, 1.5, 10**400, "", " ", "abc", "abc\n", "Abc", "a--b", "a.b", "a-1", "1a", "é"),
    *("always", "equals", "select-one", "number", "user", "markdown", FINISH),
    *([], [[]], [None], [{}], ["a", 1, True], {}, {"complete": True}, {"nextQuestionId": "a"}),
]
KEYS = ["value", "options", "rules", "complete", "nextQuestionId", "summary", "description", "format", "x"]


def slots(node):
    """Every container in a document, with each of its keys or indexes."""
    if isinstance(node, dict | list):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from slots(node[key])


def damaged(chance):
    document = chance.choice([sample, every_operator])()
    for _ in range(chance.choice([1, 1, 1, 2, 6])):
        node, key = chance.choice(list(slots(document)))
        odd = copy.deepcopy(chance.choice(ODD_VALUES))
        match chance.choice(["remove", "replace", "replace", "add"]):
            case "remove":
                del node[key]
            case "add" if isinstance(node, dict):
                node[chance.choice(KEYS)] = odd
            case _:
                node[key] = odd
    return document


@st.composite
def tangles(draw):
    """Up to six questions, routed at random, loops and dead rules included."""
    ids = [f"q{number}" for number in range(draw(st.integers(1, 6)))]
    targets = st.sampled_from([*ids, FINISH])
    rules = st.builds(rule, st.just("equals"), st.sampled_from("xyz"), targets)
    return questionnaire(
        *(
            question(
                id,
                "short-text",
                *draw(st.lists(rules, max_size=3)),
                to=draw(targets),
                outputKey=draw(st.sampled_from("abcd")),
            )
            for id in ids
        )
    )
