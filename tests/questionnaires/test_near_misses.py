import pytest

from closer_cms.core.canonical import to_bytes
from closer_cms.library.files import read_uploads
from tests.questionnaires.cuddler.builders import question, questionnaire

LATE = {"type": "noul", "instructions": "Is it late?"}


def complaint(data):
    [finding] = read_uploads({"file.json": to_bytes(data)})[0].findings
    assert finding.rule == "file.unknown-format"
    return finding.message


def test_a_list_of_decision_questions_is_shown_the_map_that_it_should_be():
    assert complaint([{"id": "is_late", **LATE}]).splitlines() == [
        "These decision questions stand in a list, but the format wants a map from id to question. "
        "Make each id the key of its question:",
        '{"is_late": {"type": "noul", "instructions": "…"},',
        ' "another_id": {"type": "noul", "instructions": "…"}}',
    ]


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        ({"state": "A parcel.", "questions": [{"id": "is_late", **LATE}]}, "a map from id to question"),
        (LATE, "This is one decision question"),
        ({"decisions": {"is_late": LATE}}, "Call that key “questions”"),
        ({"answers": {"is_late": {"type": "noul", "noul": 1}}}, "Check a response"),
        ({"inputs": {}, "tables": {}}, '"format":"closer-decision-rules"'),
        ([question("a")], "no questionnaire around them"),
        (question("a"), "This is one Cuddler question"),
        ({"title": "Survey", "questions": {"a": question("a")}}, "Put them in a list"),
        ([questionnaire(question("a"))], "Give each a file of its own"),
        ({"process": questionnaire(question("a"))}, "stands under “process”"),
        ({"steps": [{"id": "survey"}]}, "workflow manifest"),
        ({"name": "something else"}, "This is JSON, but not a"),
    ],
)
def test_a_near_miss_says_what_to_change(data, advice):
    assert advice in complaint(data)
