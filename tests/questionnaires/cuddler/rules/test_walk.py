import pytest

from closer_cms.core.refusals import Refused
from questionnaires.cuddler.rules.routing import Questionnaire
from questionnaires.cuddler.rules.walk import walk_through
from tests.questionnaires.cuddler.builders import question, questionnaire, rule, sample


def test_reports_the_path_and_the_outputs_with_a_missing_answer_empty():
    walk = walk_through(Questionnaire(sample()), {"setting": "in", "home-comforts": "film", "budget": 9})
    assert walk.report() == {
        "path": ["setting", "home-comforts", "day"],
        "outputs": {"date.setting": "in", "date.comforts": ["film"], "date.day": None},
        "complete": True,
    }


@pytest.mark.parametrize(
    "answers",
    [
        {"setting": "abroad"},
        {"setting": ["in"]},
        {"energy": 101},
        {"budget": "5"},
        {"budget": True},
        {"table": 5},
        {"home-comforts": ["film", ["games"]]},
        {"day": "14/02/2030"},
        {"wishes": {}},
    ],
)
def test_an_answer_that_does_not_fit_is_refused_by_name(answers):
    with pytest.raises(Refused, match=f"does not fit “{next(iter(answers))}”"):
        walk_through(Questionnaire(sample()), answers)


def test_answers_that_go_round_for_ever_are_refused():
    looping = questionnaire(question("a", to="b"), question("b", "number", rule("is-empty", to="a")))
    assert walk_through(Questionnaire(looping), {"b": 0}).path == ["a", "b"]
    with pytest.raises(Refused, match="for ever: a → b → a"):
        walk_through(Questionnaire(looping), {})
