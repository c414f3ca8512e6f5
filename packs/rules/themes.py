"""The theme of each weekday of the daily pack, as its tag spells it."""

from packs.rules.questions import WEEKDAY_TAGS, WILDCARD

THEMES = {
    **{
        day: tag.removeprefix(f"daily_{day}_").replace("_", " ").capitalize()
        for day, tag in WEEKDAY_TAGS.items()
    },
    WILDCARD: "Surprise day",
}


def day_and_theme(day: str) -> str:
    """Such as “Monday: Mood check”. Empty for a question of no day."""
    return f"{day.title()}: {THEMES[day]}" if day in THEMES else day.title()
