import random

import pytest

from closer_cms.core.canonical import compact
from questionnaires.cuddler.rules.checks import own_errors
from questionnaires.cuddler.rules.editor import from_editor, to_editor
from questionnaires.cuddler.rules.routing import Questionnaire
from questionnaires.cuddler.rules.schema import question_in_order
from tests.questionnaires.cuddler.builders import every_operator, question, rule, sample
from tests.questionnaires.cuddler.rules.strategies import damaged


def round_trip(content):
    return compact(question_in_order(from_editor(to_editor(content))))


@pytest.mark.parametrize("content", [*sample()["questions"], *every_operator()["questions"]])
def test_a_valid_question_comes_back_exactly(content):
    assert round_trip(content) == compact(content)


def test_any_question_opens_and_any_valid_one_comes_back_exactly():
    chance = random.Random(11)
    for _ in range(500):
        read = Questionnaire(damaged(chance))
        faulty = {finding.place[:2] for finding in own_errors(read)}
        for asked in read.questions:
            came_back = round_trip(asked.content)
            assert asked.place in faulty or came_back == compact(question_in_order(asked.content))


def values(fields):
    return [written["condition"].get("value") for written in from_editor(fields)["routing"]["rules"]]


def test_rules_follow_their_options_even_when_two_values_are_swapped():
    rules = rule("equals", "cat"), rule("includes-any", ["dog", "cat"])
    fields = to_editor(question("pet", "select-one", *rules, options=["cat", "dog"]))
    fields["options"][0]["value"], fields["options"][1]["value"] = "dog", "cat"
    assert values(fields) == ["dog", ["cat", "dog"]]


def test_a_rule_keeps_naming_a_removed_option_so_that_the_save_is_refused():
    fields = to_editor(question("pet", "select-one", rule("equals", "cat"), options=["cat", "dog"]))
    del fields["options"][0]
    assert values(fields) == ["cat"]


@pytest.mark.parametrize(
    ("answer_type", "typed", "value"),
    [
        ("number", " 5 ", 5),
        ("number", ".5", 0.5),
        ("number", "nan", "nan"),
        ("number", "", None),
        ("short-text", "5", "5"),
    ],
)
def test_the_answer_type_decides_what_a_typed_value_is(answer_type, typed, value):
    fields = to_editor(question("a", answer_type, rule("equals", 1)))
    fields["rules"][0]["value"] = typed
    assert values(fields) == [value]


def test_an_option_with_no_stored_value_takes_its_label():
    fields = to_editor(question("where", "select-one")) | {"options": [{"label": "By the sea"}]}
    assert from_editor(fields)["options"] == [{"value": "By the sea", "label": "By the sea"}]
