"""Makes the words of an id from text in any script."""

import re

from anyascii import anyascii


def id_from_text(text: str, separator: str = "_") -> str:
    """Lower-case ASCII words, such as "strasse_lodz" for "Straße Łódź". Empty if the text has no word.

    Emoji and other signs count, by their names, only in a text that has no letter or digit.
    """
    spelt = "".join(sign if sign.isalnum() or not anyascii(sign).startswith(":") else " " for sign in text)
    return separator.join(_words(spelt) or _words(text))


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", re.sub("['`]", "", anyascii(text)).lower())
