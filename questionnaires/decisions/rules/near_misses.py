"""Advice for JSON that is nearly a set's questions or rules, but has another shape."""

from closer_cms.core.canonical import Json, compact
from closer_cms.core.values import as_list, as_object, as_text, listed, quoted
from questionnaires.decisions.rules.questions import TYPES, is_id, type_of
from questionnaires.decisions.rules.rules_file import ENVELOPE


def near_miss(data: Json) -> str:
    file = as_object(data)
    for value in (data, *file.values()):
        if listed_questions := list(filter(_is_question, as_list(value))):
            problem = (
                "These decision questions stand in a list, but the format wants a map from id to question."
            )
            return _with_example(problem, listed_questions[0])
    if _is_question(file):
        problem = "This is one decision question, but the format wants a map from id to question."
        return _with_example(problem, file)
    answers = as_object(file.get("answers"))
    if any(map(type_of, answers.values())):
        return "This is a service's response, not its questions. Paste it into “Check a response” on the set."
    if isinstance(file.get("tables"), dict):
        return f"These look like a decision set's rules. Begin the file with {compact(ENVELOPE)[1:-1]}."
    for key, value in file.items():
        if any(map(_is_question, as_object(value).values())):
            return f"The decision questions stand under {quoted(key)}. Call that key “questions”."
    if any("criteria" in as_object(value) for value in file.values()):
        return f"These look like decision questions. Give each “instructions”, and a “type”: {listed(TYPES, 'or')}."
    return ""


def _is_question(value: Json) -> bool:
    """Other programs' questions have types called choice and number too, so the type alone is not enough."""
    question = as_object(value)
    is_described = "instructions" in question or "criteria" in question
    return type_of(question) == "noul" or (is_described and bool(type_of(question)))


def _with_example(problem: str, question: Json) -> str:
    name = as_text(question.get("id"))
    name = name if is_id(name) and len(name) < 40 else "is_urgent"
    return (
        f"{problem} Make each id the key of its question:\n"
        f'{{"{name}": {{"type": "{question["type"]}", "instructions": "…"}},\n'
        ' "another_id": {"type": "noul", "instructions": "…"}}'
    )
