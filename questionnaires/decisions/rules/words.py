"""An older version's wording, put into a definition as it is now."""

from closer_cms.core.canonical import Json
from closer_cms.core.values import as_object
from questionnaires.decisions.rules.questions import type_of


def with_older_words(current: Json, older: Json) -> Json:
    """Instructions and descriptions come back. The type, options, levels and range stay: tables use them."""
    if not isinstance(current, dict) or not isinstance(older, dict):
        return current
    restored = {key: value for key, value in current.items() if key != "instructions"}
    restored |= {key: value for key, value in older.items() if key == "instructions"}
    described = as_object(older.get("criteria")) if type_of(current) == type_of(older) else None
    if described is not None and type_of(current) == "noul":
        restored.pop("criteria", None)
        restored |= {"criteria": described} if "criteria" in older else {}
    elif described and type_of(current) == "choice" and isinstance(options := current.get("criteria"), dict):
        restored["criteria"] = {name: described.get(name, text) for name, text in options.items()}
    return restored
