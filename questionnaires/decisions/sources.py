"""A set comes in as a questions file, with or without a rules file of the same id beside it."""

from collections.abc import Callable

from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.findings import Finding
from closer_cms.core.refusals import Refused
from closer_cms.core.sources import Parts, Source
from closer_cms.core.values import quoted
from questionnaires.decisions.rules import questions_file, rulebook
from questionnaires.decisions.rules.policy import check_rules
from questionnaires.decisions.rules.questions_file import is_questions_file, questions_in, wrapper_of
from questionnaires.decisions.rules.rules_file import check_envelope, is_rules_file
from questionnaires.decisions.rules.set_id import set_id_from
from questionnaires.decisions.rules.variables import Role


def check_source(source: Source) -> list[Finding]:
    if not is_rules_file(source.data):
        return questions_file.check_questions_file(source.data)
    if (questions := _sibling(source, _holds_questions)) is None:
        return [_lies_apart(source)]
    return check_rules(questions_in(questions), source.data)


def parts_of(source: Source) -> Parts | None:
    if is_rules_file(source.data):
        if _sibling(source, _holds_questions) is None:
            raise Refused(_lies_apart(source).message)
        return None
    header: JsonObject = {"id": set_id_from(source.name)}
    if (wrapper := wrapper_of(source.data)) is not None:
        header["wrapper"] = wrapper
    questions, rules = questions_in(source.data), _sibling(source, is_rules_file)
    if rules is None and source.entry is None:
        # A loose questions file says nothing about rules, so the stored ones stay.
        return Parts(header, [(Role.QUESTION, {"id": id, "definition": q}) for id, q in questions.items()])
    return Parts(header, _items(questions, rules or {}), frozenset(Role))


def _items(questions: JsonObject, rules: JsonObject) -> list[tuple[str, JsonObject]]:
    if rules and (faults := list(check_envelope(rules))):
        raise Refused("The rules file beside it cannot be read.", faults)
    helpers, tables = rules.get("helpers", {}), rules.get("tables", {})
    for name in tables:
        if name not in questions and name not in helpers:
            raise Refused(f"The table {quoted(name)} decides nothing. Remove it from the rules file.")
    sections = {Role.QUESTION: questions, Role.INPUT: rules.get("inputs", {}), Role.HELPER: helpers}
    return [
        (
            role,
            {"id": name, "definition": definition, "table": None if role is Role.INPUT else tables.get(name)},
        )
        for role, definitions in sections.items()
        for name, definition in definitions.items()
    ]


def _holds_questions(data: Json) -> bool:
    return is_questions_file(data) and not is_rules_file(data)


def _sibling(source: Source, is_wanted: Callable[[Json], bool]) -> JsonObject | None:
    set_id = set_id_from(source.name)
    of_this_set = (data for name, data in source.siblings.items() if set_id_from(name) == set_id)
    return next(filter(is_wanted, of_this_set), None)


def _lies_apart(source: Source) -> Finding:
    name = set_id_from(source.name) + questions_file.SUFFIX
    return rulebook.RULES_FILE.at((), f"Rules are read with their questions. Give {quoted(name)} too.")
