"""Options, scale and answer settings, to and from the shape that django-jsonform can hold."""

from closer_cms.core.canonical import Json, JsonObject, compact
from closer_cms.core.diff import in_words
from closer_cms.core.reading import parse_json
from closer_cms.core.values import as_list, as_object, as_text, is_number
from packs.rules.questions import OPTION_COUNTS, USUAL_ANSWER_LENGTH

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
SCALE = {
    "type": "object",
    "properties": {
        "min": {"type": "integer", "title": "Lowest"},
        "min_label": {"type": "string", "title": "Label for the lowest"},
        "max": {"type": "integer", "title": "Highest"},
        "max_label": {"type": "string", "title": "Label for the highest"},
    },
}
ANSWER = {
    "type": "object",
    "properties": {"max_length": {"type": "integer", "title": "Longest answer, in characters"}},
}

STARTING: dict[str, JsonObject] = {
    "scale": {"min": 1, "min_label": "", "max": 5, "max_label": ""},
    "answer": {"max_length": USUAL_ANSWER_LENGTH},
}


def to_editor(part: str, stored: Json) -> Json:
    if part == "options":
        rows = [_row(option) for option in as_list(stored)]
        return rows + [_row({})] * (min(OPTION_COUNTS) - len(rows))
    if not isinstance(stored, dict):
        return STARTING[part]
    return {
        key: _text(stored.get(key)) if isinstance(start, str) else _number(stored.get(key))
        for key, start in STARTING[part].items()
    }


def from_editor(part: str, typed: Json, stored: Json) -> Json:
    if part == "options":
        return [_option(typed[index]) for index in filled_rows(typed)]
    return as_object(stored) | {key: _stripped(as_object(typed).get(key)) for key in STARTING[part]}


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
