import pytest

from closer_cms.core.canonical import compact
from closer_cms.core.refusals import Refused
from questionnaires.decisions.rules.editor import editor_place, from_editor, to_editor
from tests.questionnaires.decisions.sets import question

STRUCTURED = {
    "type": "choice",
    "instructions": {"ask": "Which?"},
    "criteria": {"10": None, "2": {"means": [1]}, "x": "[1]"},
    "x-owner": "ops",
}


def edited(stored, **changes):
    return from_editor(to_editor(stored) | changes, stored)


@pytest.mark.parametrize(
    "stored",
    [STRUCTURED, 5, {}, question("noul", {"true": None}), question("boolean", [1]), question("score", "low")],
)
def test_a_form_that_was_not_touched_changes_nothing(stored):
    assert edited(stored) is stored


def test_editing_one_part_leaves_the_others_as_they_were():
    options = [*reversed(to_editor(STRUCTURED)["options"]), {"name": "", "description": ""}]

    assert compact(edited(STRUCTURED, options=options)) == compact(
        STRUCTURED | {"criteria": {"x": "[1]", "2": {"means": [1]}, "10": None}}
    )


def test_a_new_type_takes_its_own_fields_only():
    assert edited(
        question("choice", {"a": None}), type="number", range=" > 0 ", true="left over"
    ) == question("number", {"range": "> 0"})


def test_a_noul_without_descriptions_has_no_criteria():
    assert edited(question("noul", {"true": "so"}), true=" ") == question("noul")


def test_json_becomes_structure_and_prose_in_brackets_stays_prose():
    assert edited(question("noul"), instructions='{"b": 1, "a": 2}')["instructions"] == {"a": 2, "b": 1}
    assert edited(question("noul"), instructions="[EU] Is it due?")["instructions"] == "[EU] Is it due?"


def test_a_slip_in_structured_instructions_is_refused_rather_than_flattened():
    with pytest.raises(Refused, match="line 1, column 17"):
        edited(STRUCTURED, instructions='{"ask": "Which?"')


def test_a_repeated_option_is_refused_at_its_row():
    typed = to_editor(question("choice")) | {
        "options": [{"name": "a"}, {"name": "a", "description": "again"}]
    }

    with pytest.raises(Refused) as refusal:
        from_editor(typed, question("choice"))

    assert editor_place(refusal.value.findings[0].place[1:], typed) == ("options", 1, "name")
