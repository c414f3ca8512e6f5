"""The vocabulary of a pack's questions."""

import re
import unicodedata
from functools import lru_cache

from closer_cms.core.canonical import Json, JsonObject, KeyOrder
from closer_cms.core.values import as_list, as_text

TYPES = {
    "multi_choice": "Multiple choice",
    "single_choice": "Single choice",
    "scale": "Scale",
    "this_or_that": "This or that",
    "written": "Written",
}
TYPE_PART = {"multi_choice": "options", "single_choice": "options", "scale": "scale", "written": "answer"}
PARTS = ("options", "scale", "answer")
DEPTHS = ("light", "medium", "deep")
ACCESSES = ("free", "premium")
OPTION_COUNTS = range(4, 7)
USUAL_ANSWER_LENGTH = 500

WILDCARD = "wildcard"
WEEKDAY_TAGS = {
    "monday": "daily_monday_mood_check",
    "tuesday": "daily_tuesday_tiny_win",
    "wednesday": "daily_wednesday_real_one",
    "thursday": "daily_thursday_laugh",
    "friday": "daily_friday_flirty",
    "saturday": "daily_saturday_side_quest",
    "sunday": "daily_sunday_slow_burn",
}
DAY_TAGS = {**WEEKDAY_TAGS, WILDCARD: "daily_wildcard"}
_WEEKDAY_OF_TAG = {tag: day for day, tag in WEEKDAY_TAGS.items()}

METADATA = ("depth", "access", "sex", "tags")


def without_point(value: Json) -> Json:
    """5.0 as 5: spreadsheets and scripts write whole numbers so, and an app may not read them."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


in_canonical_order = KeyOrder(
    ("id", "type", "text", *METADATA, *PARTS),
    inside={
        "options": KeyOrder(("id", "text")),
        "scale": KeyOrder(
            ("min", "max", "min_label", "max_label"), inside=dict.fromkeys(("min", "max"), without_point)
        ),
        "answer": KeyOrder(("max_length",), inside={"max_length": without_point}),
    },
)

_QUOTES = str.maketrans(dict.fromkeys('"“”„‟«»‘’‚‛‹›′`ʼ', "'"))


@lru_cache(maxsize=20_000)
def plain_text(text: str) -> str:
    """What is left of a text when case, spacing, Unicode form, quote style and closing marks are ignored."""
    folded = unicodedata.normalize("NFKC", text.replace("´", "'")).casefold().translate(_QUOTES)
    return "".join(folded.split()) if not any(map(str.isalnum, folded)) else _unclosed(folded)


def _unclosed(text: str) -> str:
    spaced = " ".join(text.split())
    body = spaced.rstrip(" .?!,;:。؟'")
    return body + "'" * spaced.count("'", len(body))


def tags_of(question: JsonObject) -> list[str]:
    return [tag for tag in as_list(question.get("tags")) if isinstance(tag, str)]


def split_tags(text: str) -> list[str]:
    return list(dict.fromkeys(tag.strip() for tag in text.split(",") if tag.strip()))


def tagged_weekdays(question: JsonObject) -> list[str]:
    return [_WEEKDAY_OF_TAG[tag] for tag in tags_of(question) if tag in _WEEKDAY_OF_TAG]


def weekday_in_id(question: JsonObject) -> str:
    words = re.split(r"[^a-z]+", as_text(question.get("id")).lower())
    return next((word for word in words if word in WEEKDAY_TAGS), "")


def is_wildcard(question: JsonObject) -> bool:
    return WILDCARD in as_text(question.get("id")) or WILDCARD in " ".join(tags_of(question))


def day_of(question: JsonObject) -> str:
    """A weekday's name, "wildcard", or "" for a question of no day."""
    return WILDCARD if is_wildcard(question) else next(iter(tagged_weekdays(question)), "")


def on_day(question: JsonObject, day: str) -> JsonObject:
    """The question tagged for another day, or for none. Its other tags stay."""
    others = [tag for tag in tags_of(question) if tag not in _WEEKDAY_OF_TAG and WILDCARD not in tag]
    return {**question, "tags": [DAY_TAGS[day], *others] if day else others}


def words_of(question: JsonObject) -> JsonObject:
    """What a verdict covers: all but the id and metadata, and of the tags only the day."""
    words = {key: value for key, value in question.items() if key != "id" and key not in METADATA}
    is_daily = "daily" in " ".join([as_text(question.get("id")), *tags_of(question)])
    return {**words, "tags": DAY_TAGS[day]} if is_daily and (day := day_of(question)) else words
