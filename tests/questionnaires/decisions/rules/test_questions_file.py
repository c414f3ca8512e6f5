import pytest

from closer_cms.core.canonical import compact, to_bytes
from questionnaires.decisions.rules.content import content_text
from questionnaires.decisions.rules.questions_file import (
    canonical_questions_file,
    check_questions_file,
    is_questions_file,
    questions_in,
)
from tests.questionnaires.decisions.sets import SAMPLES, found, question, sample

NOUL = question("noul")


@pytest.mark.parametrize(
    ("file", "ids"),
    [
        ({"a": NOUL}, ["a"]),
        ({"state": {"type": "noul"}, "model": "m", "questions": {"a": NOUL}}, ["a"]),
        ({"questions": NOUL, "state": NOUL}, ["questions", "state"]),
        ({"questions": {"type": NOUL, "instructions": NOUL}}, ["type", "instructions"]),
        ({"a": {"type": "boolean", "instructions": "?"}}, ["a"]),
        ({"state": "", "questions": {}}, []),
    ],
)
def test_finds_the_questions_bare_or_wrapped(file, ids):
    assert is_questions_file(file)
    assert list(questions_in(file)) == ids


@pytest.mark.parametrize(
    "file", [[], {}, {"name": "x"}, {"id": "p", "questions": [NOUL]}, {"answers": {"a": {"type": "noul"}}}]
)
def test_other_json_is_no_decision_set(file):
    assert not is_questions_file(file)


@pytest.mark.parametrize(
    "written",
    [
        question("noul") | {"criteria": None},
        question("noul", {"true": {"when": ["so"]}}),
        question("choice", {"a": None, "b": ["x"], "c": ""}),
        {"type": "choice", "instructions": ["Pick"], "options": ["a", "b"]},
        {"type": "score", "instructions": {"ask": "?"}, "levels": ["low", {"is": "high"}]},
        question("number"),
        question("number", {"unit": "kg", "range": "]0..1["}),
        question("date", {}),
    ],
)
def test_published_shapes_have_no_findings(written):
    assert check_questions_file({"größe _1": written}) == []


@pytest.mark.parametrize("name", ["", "1st", " a", "a-b", "a\n", "a²", "a" * 201])
def test_refuses_a_bad_id(name):
    assert found(check_questions_file({name: NOUL})) == [("decision.id", f"/{name}")]


@pytest.mark.parametrize(
    ("written", "rule", "pointer"),
    [
        ("text", "type", ""),
        (question("boolean"), "type", "/type"),
        (question(["noul"]), "type", "/type"),
        ({"type": "noul"}, "instructions", "/instructions"),
        *((NOUL | {"instructions": empty}, "instructions", "/instructions") for empty in (" ", {}, [], 5)),
        (question("noul", ["yes"]), "criteria", "/criteria"),
        (question("noul", {"yes": "so"}), "criteria", "/criteria/yes"),
        (question("choice"), "criteria", "/criteria"),
        (question("choice", {"a": 1}), "criteria", "/criteria/a"),
        (question("choice", {" ": None}), "criteria", "/criteria/ "),
        (question("choice") | {"options": ["a", "a"]}, "criteria", "/options/1"),
        (question("choice", ["a"]) | {"options": ["a"]}, "criteria", "/options"),
        (question("score", ["only"]), "criteria", "/criteria"),
        (question("score", ["low", None]), "criteria", "/criteria/1"),
        (question("score", [{"a": 1, "b": 2}, {"b": 2.0, "a": 1}]), "criteria", "/criteria/1"),
        (question("number", "[0..1]"), "criteria", "/criteria"),
        (question("number", {"unit": 1}), "criteria", "/criteria/unit"),
        (question("number", {"range": [0, 1]}), "range", "/criteria/range"),
        (question("number", {"range": "[1..0]"}), "range", "/criteria/range"),
        (question("date", ["monday"]), "criteria", "/criteria"),
        (NOUL | {"levels": []}, "unknown-key", "/levels"),
    ],
)
def test_a_fault_is_found_at_its_place(written, rule, pointer):
    file = {"questions": {"q": written}}

    assert found(check_questions_file(file)) == [(f"decision.{rule}", f"/questions/q{pointer}")]


def test_a_set_may_be_neither_empty_nor_past_the_limit():
    most = {f"q{number}": NOUL for number in range(2000)}

    assert found(check_questions_file({"questions": {}})) == [("decision.empty", "/questions")]
    assert check_questions_file(most) == []
    assert found(check_questions_file(most | {"more": NOUL})) == [("file.unreadable", "")]


def test_canonical_form_orders_keys_and_keeps_the_authors_order():
    file = {
        "questions": {
            "z": {"x": 1, "options": ["10", "2"], "instructions": {"b": 1.0, "a": 1e20}, "type": "choice"},
            "a": {"criteria": {"false": "n", "true": "y"}, "instructions": "?", "type": "noul"},
        },
        "state": {"b": 1, "a": 2},
        "model": "m",
    }
    expected = {
        "model": "m",
        "state": {"a": 2, "b": 1},
        "questions": {
            "z": {
                "type": "choice",
                "instructions": {"a": 1e20, "b": 1},
                "criteria": {"10": None, "2": None},
                "x": 1,
            },
            "a": {"type": "noul", "instructions": "?", "criteria": {"true": "y", "false": "n"}},
        },
    }

    assert compact(canonical_questions_file(file)) == compact(expected)
    assert compact(canonical_questions_file(expected)) == compact(expected)


def test_canonical_form_loses_nothing_of_a_faulty_question():
    file = {"a": question("choice", ["x", "x"]) | {"options": ["y"]}, "b": 5}

    assert canonical_questions_file(file) == file


def test_structured_content_reads_as_rfc_8785_text_and_long_numbers_stay_exact():
    assert content_text({"b": [1.0, 1e-7], "a": "é"}) == '{"a":"é","b":[1,1e-7]}'
    assert content_text({"id": 2**64}) == '{"id":18446744073709551616}'


def test_the_sample_is_canonical_and_has_no_findings():
    questions = sample()[0]

    assert check_questions_file(questions) == []
    assert (
        to_bytes(canonical_questions_file(questions))
        == (SAMPLES / "refund_requests.questions.json").read_bytes()
    )
