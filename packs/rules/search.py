"""What the question list searches and filters by: a question's words and tags, in a form that SQL can match."""

import re
import unicodedata
from collections.abc import Iterator

from closer_cms.core.canonical import JsonObject
from closer_cms.core.values import as_list, as_object, as_text

TAG_SEPARATOR = "\x1f"

_APOSTROPHES = str.maketrans(dict.fromkeys("‘’‚‛′`´ʼ", "'"))
_ACCENTS = re.compile("[\u0300-\u036f\ufe0f]")
# Thai, Lao, Japanese and Chinese put no space between words, so there each character counts as one.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
LETTER = re.compile(rf"[^\W_{_UNSPACED}]")
"""A letter or digit of a script that has spaces between its words."""

_WORD = re.compile(rf"(?:(?<=\w)')?{LETTER.pattern}+|[^\s!-/:-@\[-`{{-~\u2010-\u2027«»¿¡]")
_TERM = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]|(\S+)')


def search_text(question: JsonObject) -> str:
    """The text, options and scale labels, a line each, with a space on both sides of every word."""
    options = (as_object(option).get("text") for option in as_list(question.get("options")))
    labels = map(as_object(question.get("scale")).get, ("min_label", "max_label"))
    lines = (_spaced(as_text(text)) for text in (question.get("text"), *options, *labels))
    return "\n".join(f" {line} " for line in lines if line)


def terms_of(query: str) -> Iterator[tuple[str, str]]:
    """Each term as typed, and what `search_text` must contain for it. Punctuation alone gives "".

    A bare word matches the start of a word. Words in quotation marks match whole, and in their order.
    """
    for phrase, word in _TERM.findall(query):
        spaced = _spaced(phrase or word)
        yield phrase or word, spaced and (f" {spaced} " if phrase else f" {spaced}")


def tags_text(question: JsonObject) -> str:
    """The tags as one text, with a separator on both sides of each: SQLite cannot look inside a JSON list."""
    tags = [tag for tag in as_list(question.get("tags")) if isinstance(tag, str)]
    return TAG_SEPARATOR.join(["", *tags, ""]) if tags else ""


def _spaced(text: str) -> str:
    """Without case, accents and punctuation. An apostrophe starts a word, so that "dog" finds "dog's"."""
    folded = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).casefold())
    return " ".join(_WORD.findall(folded))
