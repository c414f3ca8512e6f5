"""The schemas that django-jsonform draws the editor's rows from.

Each takes the rows that it will show: the widget blanks a value that is not among its choices, and a
one-line input drops line breaks.
"""

from collections.abc import Iterable, Mapping

from closer_cms.core import limits
from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.values import as_list, as_object, texts_in
from questionnaires.cuddler.rules.vocabulary import OPERATORS, ROLES

HIDDEN = {"type": "string", "widget": "hidden"}
UNLIMITED = 1_000_000  # without a `maxItems` the widget stops adding rows at 100


def options_schema(rows: Json) -> JsonObject:
    return _list_of(
        {
            "label": _line("Label", _column(rows, "label")),
            "value": _line("Stored value", _column(rows, "value")),
            "description": _line("Description (optional)", _column(rows, "description")),
            "was": HIDDEN,
        }
    )


def rules_schema(rows: Json, targets: Mapping[str, str]) -> JsonObject:
    """static/cuddler/question.js then fits the operators and values to the answer type and the options."""
    references = {reference: reference[1:] for reference in _column(rows, "options") if reference}
    return _list_of(
        {
            "operator": _select("If the answer", OPERATORS, _column(rows, "operator"))
            | {"default": "equals"},
            "value": _line("Value", _column(rows, "value")),
            "options": {"type": "array", "title": "Option", "minItems": 1, "maxItems": UNLIMITED}
            | {"items": _select("", references)},
            "target": _select("Go to", targets, _column(rows, "target")),
            "asks": _line("The new question asks", ()),
            "bare": HIDDEN,
        }
    ) | {"maxItems": limits.ROUTING_RULES}


def conversation_schema(records: Json) -> JsonObject:
    messages = [row for record in as_list(records) for row in as_list(as_object(record).get("messages"))]
    message = {
        "role": _select("Role", ROLES, _column(messages, "role")) | {"default": "assistant"},
        "content": _paragraph("Message"),
    }
    return _list_of({"messages": _list_of(message) | {"title": "Messages", "minItems": 1}})


def guidance_schema() -> JsonObject:
    return _list_of(
        {
            "instruction": _paragraph("Instruction"),
            "input": _paragraph("Input (optional)"),
            "output": _paragraph("Output"),
        }
    )


def _column(rows: Json, key: str) -> list[str]:
    return [text for row in as_list(rows) for text in texts_in(as_object(row).get(key))]


def _list_of(fields: JsonObject) -> JsonObject:
    return {"type": "array", "maxItems": UNLIMITED, "items": {"type": "object", "properties": fields}}


def _paragraph(title: str) -> JsonObject:
    return {"type": "string", "title": title, "widget": "textarea"}


def _line(title: str, held: Iterable[str]) -> JsonObject:
    has_breaks = any("\n" in text or "\r" in text for text in held)
    return _paragraph(title) if has_breaks else {"type": "string", "title": title}


def _select(title: str, choices: Mapping[str, str], held: Iterable[str] = ()) -> JsonObject:
    foreign = {value: f"{value} (does not exist)" for value in held if value and value not in choices}
    offered = [{"value": value, "title": label} for value, label in {**choices, **foreign}.items()]
    return {"type": "string", "title": title, "choices": offered}
