"""The hint for text that was once read in the wrong encoding, such as “CafÃ©”."""

import re
from collections.abc import Iterator

from closer_cms.core.canonical import Json, compact
from closer_cms.core.findings import Finding, Place
from closer_cms.core.reading import GARBLED
from closer_cms.core.values import quoted

CHARACTERS_READ = 1000
LOST_LETTER = "\N{REPLACEMENT CHARACTER}"
# ASCII, typographic punctuation, emoji, and a small accented letter with ASCII on both sides. Garbling
# leaves more than these, and ftfy takes a fifth of a second to import.
ORDINARY = re.compile(
    "(?:[\x00-\x7f‘’“”–—…\u200d\ufe0f\u2600-\u27bf\U0001f000-\U0001faff]++"
    "|(?<![^\x00-\x7f])[à-öø-ÿ](?![^\x00-\x7f]))*+"
)


def garbled(place: Place, text: str) -> Iterator[Finding]:
    text = text[:CHARACTERS_READ]
    if ORDINARY.fullmatch(text):
        return
    from ftfy import fix_encoding
    from ftfy.badness import is_bad

    if is_bad(text) or LOST_LETTER in text:
        mended = fix_encoding(text)
        advice = f"It may mean {quoted(mended)}." if mended != text else "Type it again."
        yield GARBLED.at(place, f"{quoted(text)} looks garbled by a wrong encoding. {advice}")


def garbled_within(value: Json, place: Place = ()) -> Iterator[Finding]:
    """In any text of a JSON value, keys included: a decision's options are named by theirs."""
    if isinstance(value, str):
        yield from garbled(place, value)
    elif isinstance(value, dict | list) and not ORDINARY.fullmatch(compact(value)):
        for step, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from garbled((*place, step), str(step))
            yield from garbled_within(member, (*place, step))
