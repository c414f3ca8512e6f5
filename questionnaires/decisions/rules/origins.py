"""Carries each option's and level's identity through the form, so that a renaming is never guessed.

Every row of the form holds `was`: its name when the form opened, or nothing for a row that was added.
"""

from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.values import as_list, as_object, as_text
from questionnaires.decisions.rules.content import content_text
from questionnaires.decisions.rules.editor import ContentReader


def with_origins(data: JsonObject) -> JsonObject:
    """The form's data, for that of `to_editor`."""
    return data | {
        "options": [row | {"was": row["name"]} for row in data["options"]],
        "levels": [{"name": level, "was": level} for level in data["levels"]],
    }


def without_origins(data: JsonObject) -> JsonObject:
    """What `from_editor` reads."""
    plain = {
        "options": [
            {key: text for key, text in as_object(row).items() if key != "was"}
            for row in as_list(data.get("options"))
        ],
        "levels": [row.get("name") if isinstance(row, dict) else row for row in as_list(data.get("levels"))],
    }
    return data | {part: rows for part, rows in plain.items() if part in data}


def origins(data: JsonObject) -> dict[str, str]:
    """The present name of each option or level that was there when the form opened, and still is."""
    is_score = data.get("type") == "score"
    rows = map(as_object, as_list(data.get("levels" if is_score else "options")))
    kept = {was: as_text(row.get("name")) for row in rows if (was := as_text(row.get("was")))}
    return {was: _level_text(name) if is_score else name for was, name in kept.items() if name.strip()}


def _level_text(typed: Json) -> str:
    """A level may be typed as a structure, for which its canonical text stands in tables."""
    return content_text(ContentReader({}).read(typed, ()))
