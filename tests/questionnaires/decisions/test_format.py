"""A set's way in from files and out again."""

import json

import pytest

from closer_cms.core.canonical import to_bytes
from closer_cms.library.models import Document
from closer_cms.workspace.actions.import_files import ImportRefused
from questionnaires.decisions import demo
from questionnaires.decisions.format import FORMAT
from tests.questionnaires.decisions.sets import SAMPLES, import_sample, import_set, question, sample, table
from tests.support import contents_of, exported, import_json

QUESTIONS, RULES = "refund_requests.questions.json", "refund_requests.rules.json"


def refusals_of(actor, files, **options):
    with pytest.raises(ImportRefused) as refusal:
        import_set(actor, files, **options)
    assert not Document.objects.exists()
    return [reason for file in refusal.value.report.files for reason in file.refusals]


def test_a_set_with_rules_exports_the_files_that_came_in_and_dmn(refunds):
    files = exported(refunds)

    assert files.pop("refund_requests.dmn").count(b"<decisionTable") == 6
    assert files == {path.name: path.read_bytes() for path in SAMPLES.iterdir()}


def test_the_published_example_comes_back_byte_for_byte(editor, shared):
    data = (shared / "samples/ticket.questions.json").read_bytes()

    assert exported(import_json(editor, data, "ticket.questions.json")) == {"ticket.questions.json": data}


def test_a_wrapped_file_keeps_its_wrapper_and_the_order_of_its_options(editor):
    file = {
        "model": "any",
        "state": {"note": None},
        "questions": {"id": question("choice", {"10": None, "2": {"is": "two"}}) | {"table": "kept"}},
    }

    assert exported(import_json(editor, file, "sizes.json")) == {"sizes.questions.json": to_bytes(file)}


@pytest.mark.parametrize("name", ["id", "title", "questions", "format", "questionnaireId", "entryQuestionId"])
def test_a_question_may_be_called_what_other_formats_call_a_key(editor, name):
    assert import_json(editor, {name: question("noul")}).format is FORMAT


def test_a_downloaded_draft_comes_back_as_the_same_set_unchanged(editor, refunds):
    questions, rules = sample()

    again = import_set(editor, {f"draft-{QUESTIONS}": questions, f"draft-{RULES}": rules})

    assert (again.pk, again.version) == (refunds.pk, refunds.version)


def test_importing_questions_alone_leaves_the_rules(editor, refunds):
    questions = sample()[0]
    questions["desk"]["instructions"] = "Who answers?"

    import_set(editor, {QUESTIONS: questions}, overwrite=True)

    files = exported(refunds)
    assert [json.loads(files[QUESTIONS]), json.loads(files[RULES])] == [questions, sample()[1]]


def test_rules_cannot_come_without_their_questions(editor):
    assert refusals_of(editor, {RULES: sample()[1]}, repair=True) != []


def test_a_table_that_decides_nothing_cannot_be_stored_even_to_repair(editor):
    questions, rules = sample()
    rules["tables"]["stray"] = table(otherwise=1)

    assert refusals_of(editor, {QUESTIONS: questions, RULES: rules}, repair=True) == [
        "The table “stray” decides nothing. Remove it from the rules file."
    ]


@pytest.mark.parametrize("name", ["a:b.json", ".json", "CON.questions.json", "..questions.json"])
def test_a_file_name_that_is_no_safe_id_is_refused(editor, name):
    [reason] = refusals_of(editor, {name: sample()[0]}, repair=True)

    assert " id " in reason


def test_a_faulty_set_is_kept_whole_for_repair_and_has_no_dmn(editor):
    questions, rules = sample()
    questions["bad-id"] = 5
    rules["tables"]["desk"]["rows"][1]["then"] = "legal"

    document = import_set(editor, {QUESTIONS: questions, RULES: rules}, repair=True)

    assert exported(document) == {QUESTIONS: to_bytes(questions), RULES: to_bytes(rules)}
    assert [
        (fault.item.key, fault.rule, fault.pointer) for fault in FORMAT.faults(contents_of(document))
    ] == [
        ("bad-id", "decision.id", "/id"),
        ("bad-id", "decision.type", "/definition"),
        ("desk", "decision.outcome", "/table/rows/1/then"),
        ("bad-id", "decision.no-table", "/table"),
    ]


def test_validate_reads_rules_beside_their_questions(cli, tmp_path):
    questions, rules = sample()
    rules["tables"]["refund"]["rows"][0]["then"] = -1
    (tmp_path / QUESTIONS).write_bytes(to_bytes(questions))
    (tmp_path / RULES).write_bytes(to_bytes(rules))

    def pointers(path):
        files = json.loads(cli("validate", "--json", path).out)["files"]
        return [(found["rule"], found["pointer"]) for file in files for found in file["findings"]]

    assert pointers(tmp_path) == [("decision.outcome", "/tables/refund/rows/0/then")]
    assert pointers(tmp_path / RULES) == [("decision.rules-file", "")]


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        (question("noul"), question("date"), ["changes its type from “yes or no” to “date”"]),
        (question("score", ["a", "b"]), question("score", ["b", "a"]), ["changes its levels"]),
        (question("number", {"range": "]0..1["}), question("number", {"range": "(0..1.0)"}), []),
        (
            question("number"),
            question("number", {"range": "> 0", "unit": "kg"}),
            ["changes its range", "changes its unit"],
        ),
        (question("choice", ["a"]), question("choice", ["b", "a"]), []),
    ],
)
def test_names_the_changes_that_could_break_stored_answers(old, new, changes):
    old, new = ({"id": "q", "definition": definition} for definition in (old, new))

    assert list(FORMAT.breaking_changes("question", old, new)) == changes


def test_importing_the_same_files_again_changes_nothing(editor, refunds):
    assert import_sample(editor).changes.count() == 1


def test_the_demo_leaves_its_set_in_review(editor, reviewer):
    demo.install(editor, reviewer)

    assert [batch.entries.count() for batch in Document.objects.get().batches.all()] == [14]
