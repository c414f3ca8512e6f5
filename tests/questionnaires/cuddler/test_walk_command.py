import json

import pytest

from closer_cms.core.canonical import to_bytes
from tests.questionnaires.cuddler.builders import question, questionnaire, sample


@pytest.fixture
def walk(cli, tmp_path):
    def run(document, answers):
        (tmp_path / "q.json").write_bytes(to_bytes(document))
        (tmp_path / "a.json").write_text(answers)
        return cli("walk", tmp_path / "q.json", "--answers", tmp_path / "a.json")

    return run


def test_prints_the_path_and_warns_of_an_answer_to_no_question(walk):
    run = walk(sample(), '{"setting": "out", "budget": 20, "bugdet": 90}')
    assert (run.status, run.err) == (
        0,
        "Warning: there is no question “bugdet”, so its answer is not used.\n",
    )
    assert json.loads(run.out) == {
        "path": ["setting", "budget", "day"],
        "outputs": {"date.setting": "out", "date.budget": 20, "date.day": None},
        "complete": True,
    }


@pytest.mark.parametrize(
    ("document", "answers", "cause"),
    [
        (sample(), '{"budget": "a lot"}', "does not fit “budget”"),
        (sample(), "[]", "must hold answers by question id"),
        (sample(), "{", "a.json: This is not JSON"),
        ([1], "{}", "is not a Cuddler questionnaire"),
        (questionnaire(question("a", to="gone")), "{}", "leads to “gone”"),
        (questionnaire(question("a", to="a")), "{}", "go round for ever"),
    ],
)
def test_a_refusal_names_its_cause(walk, document, answers, cause):
    run = walk(document, answers)
    assert (run.status, run.out, cause in run.err) == (1, "", True)
