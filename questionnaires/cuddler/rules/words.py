"""Which parts of a header or a question are wording, as against ids, types and routes."""

from closer_cms.core.canonical import JsonObject
from closer_cms.core.values import as_list, as_object, as_text
from questionnaires.cuddler.rules.generated import followed

WORDED = ("title", "summary", "instructions", "format", "conversation", "for-ai")


def with_older_words(current: JsonObject, older: JsonObject) -> JsonObject:
    """Options that both versions have get their older labels. No option comes or goes: rules name them."""
    restored = {key: value for key, value in current.items() if key not in WORDED}
    restored |= {key: value for key, value in older.items() if key in WORDED}
    earlier = {as_text(as_object(option).get("value")): option for option in as_list(older.get("options"))}
    earlier.pop("", None)
    if options := as_list(current.get("options")):
        restored["options"] = [
            earlier.get(as_text(as_object(option).get("value")), option) for option in options
        ]
    return followed(older, restored)
