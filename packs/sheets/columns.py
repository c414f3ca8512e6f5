"""Where each column's value lives in a question."""

from collections.abc import Collection

from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.findings import Place
from closer_cms.core.values import as_list, as_object
from packs.rules.questions import METADATA, OPTION_COUNTS, USUAL_ANSWER_LENGTH
from packs.sheets.options import Slot, matched

PLAIN = ("id", "type", "text", *METADATA)
OPTIONS = [(f"option_{number}", f"option_{number}_id") for number in range(1, max(OPTION_COUNTS) + 1)]
NESTED = {
    "scale_min": ("scale", "min"),
    "scale_max": ("scale", "max"),
    "min_label": ("scale", "min_label"),
    "max_label": ("scale", "max_label"),
    "max_length": ("answer", "max_length"),
}
TYPE_OF_PART = {"options": "single_choice", "scale": "scale", "answer": "written"}


def flattened(question: JsonObject) -> dict[str, Json]:
    """The question's value for each column that it fills."""
    values = {name: question.get(name) for name in PLAIN}
    values |= {name: as_object(question.get(part)).get(key) for name, (part, key) in NESTED.items()}
    for (text_column, id_column), option in zip(OPTIONS, _options_of(question), strict=False):
        values |= {text_column: option.get("text"), id_column: option.get("id")}
    return values


def with_changes(question: JsonObject, changes: dict[str, Json], given: Collection[str]) -> JsonObject:
    """`given` are the sheet's columns. Whatever `changes` does not name stays, undescribed keys too."""
    changed = dict(question)
    for name, value in changes.items():
        if name in NESTED:
            part, key = NESTED[name]
            _put(changed, part, _put(dict(as_object(changed.get(part))), key, value) or None)
        elif name in PLAIN:
            _put(changed, name, value)
    if any(name in changes for pair in OPTIONS for name in pair):
        values, stored = flattened(question) | changes, _options_of(question)
        slots = [
            Slot(index, values[text], values.get(key), has_id_cell=key in given)
            for index, (text, key) in enumerate(OPTIONS)
            if values.get(text) is not None
        ]
        _put(changed, "options", matched(slots, stored[: len(OPTIONS)]) + stored[len(OPTIONS) :] or None)
    if changes and "type" not in changed:
        _put(changed, "type", next((kind for part, kind in TYPE_OF_PART.items() if part in changed), None))
    # A scale gets no such default: its prompt may name another range.
    if changes.get("type") == "written":
        changed.setdefault("answer", {"max_length": USUAL_ANSWER_LENGTH})
    return changed


def column_of(place: Place) -> str:
    """The column for a place in a question, or "" if it has none."""
    match place:
        case ("options", int(index), *inside) if index < len(OPTIONS):
            return OPTIONS[index][inside == ["id"]]
        case ("options", *_):
            return "options"
        case (str(name), *_) if name in PLAIN:
            return name
    return next((name for name, nested in NESTED.items() if place and nested[: len(place)] == place), "")


def _options_of(question: JsonObject) -> list[JsonObject]:
    options = as_list(question.get("options"))
    return [option if isinstance(option, dict) else {"text": option} for option in options]


def _put(holder: JsonObject, key: str, value: Json) -> JsonObject:
    if value is None:
        holder.pop(key, None)
    else:
        holder[key] = value
    return holder
