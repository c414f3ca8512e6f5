"""The checks on free text that people type for each other."""

from closer_cms.core.reading import UNSTORABLE
from closer_cms.core.refusals import Refused


def checked_text(text: str, noun: str, longest: int) -> str:
    """The text with LF line ends and no space around it."""
    text = text.replace("\r\n", "\n").strip()
    if UNSTORABLE.search(text):
        raise Refused(f"The {noun} holds a character that cannot be stored. Retype it.")
    if len(text) > longest:
        raise Refused(f"A {noun} holds up to {longest:,} characters, and this has {len(text):,}. Shorten it.")
    return text
