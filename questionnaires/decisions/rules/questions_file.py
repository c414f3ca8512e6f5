"""`<id>.questions.json`: the map of questions, bare or wrapped beside keys such as `state` and `model`."""

from collections.abc import Iterator

from closer_cms.core import limits
from closer_cms.core.canonical import Json, JsonObject, sort_keys
from closer_cms.core.findings import Finding, Place
from closer_cms.core.reading import UNREADABLE, within_limit
from closer_cms.core.values import as_object
from questionnaires.decisions.rules import rulebook
from questionnaires.decisions.rules.questions import canonical_question, check_question, type_of

SUFFIX = ".questions.json"


def is_wrapped(file: JsonObject) -> bool:
    """Either kind of file may have a question whose id is "questions" or "type"."""
    inner = file.get("questions")
    return isinstance(inner, dict) and not any(
        isinstance(inner.get(key), str) for key in ("type", "instructions")
    )


def is_questions_file(file: Json) -> bool:
    if not isinstance(file, dict) or isinstance(file.get("questions"), list):
        return False
    if is_wrapped(file) and file.keys() <= {"state", "model", "questions"}:
        return True
    return any(
        type_of(question) or "instructions" in as_object(question) for question in questions_in(file).values()
    )


def questions_in(file: JsonObject) -> JsonObject:
    return file["questions"] if is_wrapped(file) else file


def questions_place(file: JsonObject) -> Place:
    return ("questions",) if is_wrapped(file) else ()


def wrapper_of(file: JsonObject) -> JsonObject | None:
    """The keys beside the questions, or `None` for a bare file."""
    return {key: value for key, value in file.items() if key != "questions"} if is_wrapped(file) else None


def questions_file(questions: JsonObject, wrapper: JsonObject | None) -> JsonObject:
    """The canonical file. Questions keep their author's order."""
    ordered = {name: canonical_question(question) for name, question in questions.items()}
    return ordered if wrapper is None else sort_keys(wrapper) | {"questions": ordered}


def canonical_questions_file(file: JsonObject) -> JsonObject:
    return questions_file(questions_in(file), wrapper_of(file))


def check_questions_file(file: JsonObject) -> list[Finding]:
    place = questions_place(file)
    return within_limit(finding.under(*place) for finding in check_questions(questions_in(file)))


def check_questions(questions: JsonObject) -> Iterator[Finding]:
    if len(questions) > limits.QUESTIONNAIRE_QUESTIONS:
        yield UNREADABLE.at(
            (), f"A set holds at most {limits.QUESTIONNAIRE_QUESTIONS:,} questions. Split this one up."
        )
        return
    if not questions:
        yield rulebook.EMPTY.at((), "The set has no questions yet. Add the first one.")
    for name, question in questions.items():
        yield from (finding.under(name) for finding in check_question(name, question))
