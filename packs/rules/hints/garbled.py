"""The hint for text that was once read in the wrong encoding, such as “CafÃ©”."""

import re
from collections.abc import Iterator

from closer_cms.core.findings import Finding, Place
from closer_cms.core.values import quoted
from packs.rules.hints import book
from packs.rules.hints.prompts import CHARACTERS_READ

# ASCII, typographic punctuation and emoji. Garbling leaves more than these, and ftfy is slow to import.
ORDINARY = re.compile("[\x00-\x7f‘’“”–—…\u200d\ufe0f\u2600-\u27bf\U0001f000-\U0001faff]*")
LOST_LETTER = "\N{REPLACEMENT CHARACTER}"


def garbled(place: Place, text: str) -> Iterator[Finding]:
    text = text[:CHARACTERS_READ]
    if ORDINARY.fullmatch(text):
        return
    from ftfy import fix_encoding
    from ftfy.badness import is_bad

    if is_bad(text) or LOST_LETTER in text:
        mended = fix_encoding(text)
        advice = f"It may mean {quoted(mended)}." if mended != text else "Type it again."
        yield book.GARBLED.at(place, f"{quoted(text)} looks garbled by a wrong encoding. {advice}")
