"""Options, scale and answer settings, to and from the shape that django-jsonform can hold."""

from closer_cms.core.canonical import Json, JsonObject, compact
from closer_cms.core.diff import in_words
from closer_cms.core.reading import parse_json
from closer_cms.core.values import as_list, as_object, as_text, is_number
from packs.rules.fields import Field, Kind, fields_in
from packs.rules.questions import OPTION_COUNTS, PARTS

OPTIONS = {
    "type": "array",
    "items": {
        "type": "object",
        "properties": {
            "text": {"type": "string", "title": "Option"},
            "id": {"type": "string", "title": "Option id"},
            # The widget fails on keys that its schema lacks, so they travel with their row as text.
            "kept": {"type": "string", "widget": "hidden"},
        },
    },
}


def _schema_of(part: str) -> JsonObject:
    """A field stands beside the one that its key begins with, as a scale's end and that end's label do."""
    stems = [field.key.partition("_")[0] for field in fields_in(part)]
    fields = sorted(fields_in(part), key=lambda field: stems.index(field.key.partition("_")[0]))
    return {"type": "object", "properties": {field.key: _input_for(field) for field in fields}}


def _input_for(field: Field) -> JsonObject:
    choices = [{"value": value, "title": label} for value, label in field.choices.items()]
    kind = "integer" if field.kind is Kind.WHOLE_NUMBER else "string"
    return {"type": kind, "title": field.label} | ({"choices": choices} if choices else {})


SCHEMAS = {part: OPTIONS if part == "options" else _schema_of(part) for part in PARTS}


def to_editor(part: str, stored: Json) -> Json:
    if part == "options":
        rows = [_row(option) for option in as_list(stored)]
        return rows + [_row({})] * (min(OPTION_COUNTS) - len(rows))
    held = stored if isinstance(stored, dict) else {field.key: field.start for field in fields_in(part)}
    return {
        field.key: (_number if field.kind is Kind.WHOLE_NUMBER else _text)(held.get(field.key))
        for field in fields_in(part)
    }


def from_editor(part: str, typed: Json, stored: Json) -> Json:
    if part == "options":
        return [_option(typed[index]) for index in filled_rows(typed)]
    values = {field.key: _stripped(as_object(typed).get(field.key)) for field in fields_in(part)}
    left_out = {f.key for f in fields_in(part) if not f.is_required and values[f.key] in ("", None)}
    return {key: value for key, value in (as_object(stored) | values).items() if key not in left_out}


def filled_rows(typed: Json) -> list[int]:
    """The indexes of the option rows that hold anything."""
    return [index for index, row in enumerate(as_list(typed)) if any(map(_stripped, as_object(row).values()))]


def _row(option: Json) -> JsonObject:
    option = option if isinstance(option, dict) else {"text": option}
    kept = {key: value for key, value in option.items() if key not in ("id", "text")}
    return {
        "text": _text(option.get("text")),
        "id": _text(option.get("id")),
        "kept": compact(kept) if kept else "",
    }


def _option(row: JsonObject) -> JsonObject:
    kept = as_object(parse_json(as_text(row.get("kept")) or "{}"))
    return kept | {key: as_text(row.get(key)).strip() for key in ("id", "text")}


def _text(value: Json) -> str:
    return "" if value is None else in_words(value)


def _number(value: Json) -> int | float | None:
    return value if is_number(value) else None


def _stripped(value: Json) -> Json:
    return value.strip() if isinstance(value, str) else value
