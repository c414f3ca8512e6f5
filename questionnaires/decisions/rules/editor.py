"""Between a question, input or helper and the flat data that its schema-driven form edits.

A part that the editor did not touch is never rebuilt, so opening and saving changes nothing, faults included.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.findings import Finding, Place
from closer_cms.core.reading import parse_json
from closer_cms.core.refusals import Refused
from closer_cms.core.values import as_list, as_object, as_text, quoted
from questionnaires.decisions.rules import rulebook
from questionnaires.decisions.rules.content import content_text, is_structured
from questionnaires.decisions.rules.questions import ALIASES, TYPES, canonical_question, type_of

PARTS = {
    "noul": ("true", "false"),
    "choice": ("options",),
    "score": ("levels",),
    "number": ("unit", "range"),
}
"""The form's fields for each type. They are all in its data, so switching the type loses nothing typed."""


def editor_schema(data: JsonObject) -> JsonObject:
    types = [{"value": value, "title": f"{title} ({value})"} for value, title in TYPES.items()]
    if (stray := data.get("type")) and as_text(stray) not in TYPES:
        types.append({"value": stray, "title": f"{stray} (unknown)"})
    option = {"name": _text("Name"), "description": _prose("When it applies")}
    return {
        "type": "object",
        "properties": {
            "type": {"type": "string", "title": "Type", "choices": types},
            "instructions": _prose("Instructions", "What is to be decided, in the words of your policy."),
            "true": _prose("What counts as yes", "Optional."),
            "false": _prose("What counts as no", "Optional."),
            "options": {
                "type": "array",
                "title": "Options",
                "items": {"type": "object", "title": "Option", "properties": option},
            },
            "levels": {"type": "array", "title": "Levels, from low to high", "items": _prose("Level")},
            "unit": _text("Unit", "Optional, such as days or EUR."),
            "range": _text(
                "Range", "Optional: [0..100] includes its ends, (0..1) does not, > 0 has only one."
            ),
        },
    }


def _text(title: str, help_text: str = "") -> JsonObject:
    return {"type": "string", "title": title} | ({"helpText": help_text} if help_text else {})


def _prose(title: str, help_text: str = "") -> JsonObject:
    return _text(title, help_text) | {"widget": "textarea"}


def to_editor(question: Json) -> JsonObject:
    question = as_object(canonical_question(question))
    kind, criteria = type_of(question), question.get("criteria")
    described = as_object(criteria) if kind in ("noul", "number") else {}
    options = criteria.items() if isinstance(criteria, dict) else ((name, None) for name in as_list(criteria))
    # Under an unknown type they are on offer for whichever type the editor picks.
    return {
        "type": _shown(question.get("type")),
        "instructions": _shown(question.get("instructions")),
        **{part: _shown(described.get(part)) for part in (*PARTS["noul"], *PARTS["number"])},
        "options": [
            {"name": _shown(name), "description": _shown(description)}
            for name, description in (options if kind in ("choice", "") else ())
        ],
        "levels": [_shown(level) for level in (as_list(criteria) if kind in ("score", "") else ())],
    }


def _shown(content: Json) -> str:
    return "" if content is None else content_text(content)


def from_editor(data: JsonObject, stored: Json) -> Json:
    """The stored question with the form's changes. Refuses what a question could not hold."""
    shown = to_editor(stored)
    changed = {part for part in shown if data.get(part, shown[part]) != shown[part]}
    if not changed:
        return stored
    data = shown | data
    question = dict(as_object(canonical_question(stored)))
    reader = ContentReader({_shown(content): content for content in _contents(question)})
    kind = as_text(data["type"])
    if "type" in changed:
        question["type"] = kind
    if "instructions" in changed:
        question["instructions"] = reader.read(data["instructions"], ("instructions",))
    if changed & {"type", *PARTS.get(kind, ())}:
        kept = as_object(question.pop("criteria", None)) if "type" not in changed else {}
        for key in ("criteria", *filter(None, [ALIASES.get(kind)])):
            question.pop(key, None)
        if criteria := _criteria(kind, data, kept, reader):
            question["criteria"] = criteria
    return canonical_question(
        {key: value for key, value in question.items() if (key, value) != ("instructions", None)}
    )


def _contents(question: JsonObject) -> Iterator[Json]:
    criteria = question.get("criteria")
    members = criteria.values() if isinstance(criteria, dict) else as_list(criteria)
    return (
        content
        for content in (question.get("instructions"), *members)
        if isinstance(content, str | dict | list)
    )


@dataclass(frozen=True)
class ContentReader:
    stored: dict[str, Json]
    """What the question held, by the text that the form showed for it."""

    def read(self, typed: Json, place: Place) -> Json:
        """Text that is a JSON object or list becomes structure, and a blank becomes `None`."""
        text = as_text(typed)
        if not text.strip():
            return None
        if text in self.stored:
            return self.stored[text]
        if text.lstrip().startswith(("{", "[")):
            try:
                return parse_json(text)
            except Refused as refusal:
                # Prose may open with a bracket. A slip inside what was structure must not flatten it.
                if any(is_structured(content) for content in self.stored.values()):
                    raise _refusal(place, refusal.message) from refusal
        return text


def _criteria(kind: str, data: JsonObject, kept: JsonObject, reader: ContentReader) -> Json:
    if kind == "choice":
        return _options(as_list(data["options"]), reader)
    if kind == "score":
        levels = (reader.read(level, ("criteria", at)) for at, level in enumerate(as_list(data["levels"])))
        return [level for level in levels if level is not None]
    if kind == "noul":
        typed = {part: reader.read(data[part], ("criteria", part)) for part in PARTS[kind]}
        return {part: content for part, content in typed.items() if content is not None}
    if kind == "number":
        others = {key: value for key, value in kept.items() if key not in PARTS[kind]}
        return others | {part: text for part in PARTS[kind] if (text := as_text(data[part]).strip())}
    return None


def _options(rows: list[Json], reader: ContentReader) -> JsonObject:
    options: JsonObject = {}
    for index, row in enumerate(map(as_object, rows)):
        name = as_text(row.get("name"))
        if name in options:
            raise _refusal(("criteria", index), f"The option {quoted(name)} is there twice. Keep one.")
        if (description := reader.read(row.get("description"), ("criteria", index))) is not None or name:
            options[name] = description
    return options


def _refusal(place: Place, message: str) -> Refused:
    rule = rulebook.INSTRUCTIONS if place == ("instructions",) else rulebook.CRITERIA
    return Refused(message, [rule.at(place, message)])


def editor_place(finding: Finding, data: JsonObject) -> Place:
    """The form's field for a finding whose place is inside the question. Empty where it has none."""
    kind = as_text(data.get("type"))
    match finding.place:
        case ("type" | "instructions" as part,):
            return (part,)
        case ("criteria", int(index)) if kind == "score":
            return ("levels", index)
        case ("criteria", int(index)) if kind == "choice":
            return ("options", index, "name")
        case ("criteria", *_) if kind in ALIASES:
            return (ALIASES[kind],)
        case ("criteria", str(part)) if part in PARTS.get(kind, ()):
            return (part,)
    return ()
