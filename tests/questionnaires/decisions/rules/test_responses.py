import json
from pathlib import Path

import pytest

from closer_cms.core.findings import errors
from closer_cms.core.refusals import Refused
from questionnaires.decisions.rules.responses import check_response
from tests.questionnaires.decisions.sets import REQUEST, decide, found, sample

PUBLISHED = Path(__file__).parents[5] / "shared" / "samples"


def checked(name, changes):
    answers = decide(*sample(), REQUEST)
    answers[name] = {key: value for key, value in (answers[name] | changes).items() if value is not ...}
    return check_response(sample()[0], {"model": "any", "answers": answers})


@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="needs the published samples")
def test_the_published_response_fits_the_published_questions():
    questions, response = (
        json.loads((PUBLISHED / f"ticket.{part}.json").read_bytes()) for part in ("questions", "answers")
    )

    assert check_response(questions, response) == []


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        ("is_refundable", "type", "choice"),
        ("is_refundable", "noul", True),
        ("is_refundable", "noul", 1.01),
        ("desk", "choice", "legal"),
        ("desk", "confidence", ...),
        ("desk", "probabilities", {"billing": 0.5, "legal": 0.5}),
        ("desk", "probabilities", {"billing": 0.9}),
        ("desk", "probabilities", [1]),
        ("urgency", "score", 2.5),
        ("urgency", "level", "never"),
        ("urgency", "probabilities", {"routine": 1}),
        ("refund", "number", 80.5),
        ("refund", "number", "5"),
        ("reply_by", "date", "2027-02-29"),
    ],
)
def test_a_field_that_does_not_fit_is_named(name, field, value):
    assert found(checked(name, {field: value})) == [("decision.response", f"/answers/{name}/{field}")]


def test_rounded_probabilities_pass():
    thirds = {"billing": 0.33, "care": 0.33, "engineering": 0.33}
    assert checked("desk", {"confidence": 0.333, "probabilities": thirds}) == []


@pytest.mark.parametrize(
    ("name", "changes", "fields"),
    [
        ("desk", {"choice": "billing", "probabilities": {"care": 1}}, ["choice"]),
        ("desk", {"choice": "care", "probabilities": {"care": 0.6, "billing": 0.4}}, ["confidence"]),
        ("urgency", {"level": "soon", "score": 0, "probabilities": {"1": 1}}, ["score"]),
        ("urgency", {"level": "soon", "score": 1, "probabilities": {"0": 1}}, ["level", "score"]),
        (
            "urgency",
            {"level": "soon", "score": 0.6, "confidence": 0.6, "probabilities": {"0": 0.4, "1": 0.6}},
            [],
        ),
    ],
)
def test_fields_that_contradict_each_other_are_a_warning(name, changes, fields):
    findings = checked(name, changes)

    assert found(findings) == [("decision.response-contradiction", f"/answers/{name}/{f}") for f in fields]
    assert errors(findings) == []


def test_an_extra_field_is_only_a_warning():
    findings = checked("urgency", {"legend": {}})

    assert (found(findings), errors(findings)) == (
        [("decision.response-field", "/answers/urgency/legend")],
        [],
    )


def test_every_question_has_one_answer_and_there_are_no_others():
    answers = decide(*sample(), REQUEST)
    answers["window ends"] = answers.pop("reply_by")

    assert [finding.message for finding in check_response(sample()[0], {"answers": answers})] == [
        "“reply_by” has no answer.",
        "The set asks no question “window ends”.",
    ]


@pytest.mark.parametrize("response", [None, [], {}, {"answers": []}])
def test_a_response_needs_answers(response):
    assert found(check_response(sample()[0], response)) == [("decision.response", "/answers")]


def test_faulty_questions_cannot_judge_a_response():
    with pytest.raises(Refused, match="once the set's questions are mended"):
        check_response({"q": {"type": "score"}}, {"answers": {}})
