"""Values and ranges in an editor's words, and the words that an editor may type for a range."""

import re
from collections.abc import Container
from datetime import date

from questionnaires.decisions.rules.ranges import MAX_LENGTH, NUMBER, Bound, Range
from questionnaires.decisions.rules.variables import DAY, Value, value_text

SIZE_WORDS = {">": "more than", ">=": "at least", "<": "less than", "<=": "at most"}
TIME_WORDS = {">": "after", ">=": "on or after", "<": "before", "<=": "on or before"}

_LEADING = {
    ">=": "at least|on or after|no less than|not before|from|since|min(?:imum)?|≥",
    "<=": "at most|on or before|no more than|not after|up to|until|max(?:imum)?|≤",
    ">": "more than|greater than|later than|over|above|after",
    "<": "less than|fewer than|earlier than|under|below|before",
    "": "exactly|on|=",
}
_TRAILING = {
    ">=": r"\+|(?:or|and) (?:more|over|above|up|later|after)",
    "<=": "(?:or|and) (?:less|fewer|under|below|earlier|before)",
}
_END = f"(?:{DAY.pattern}|{NUMBER.pattern})"
_INTERVAL = re.compile(
    rf"(?:(?:from|between|(?P<open_low>more than|over|after)|at least|on or after) )?(?P<low>{_END})"
    r" ?(?:to|and|through|\.\.|[-–—]) ?"
    rf"(?:(?:(?P<open_high>less than|under|before)|at most|on or before) )?(?P<high>{_END})",
    re.IGNORECASE,
)


def value_words(value: Value) -> str:
    return ("Yes" if value else "No") if isinstance(value, bool) else value_text(value)


def range_words(range: Range, *, of_dates: bool = False) -> str:
    """Such as “0 to 600”, or “more than 600 and less than 601”. `in_notation` reads each back."""
    low, high = (None if bound is None else _bound_words(bound) for bound in (range.low, range.high))
    if low and high and range.includes_low and range.includes_high:
        return low if range.low == range.high else f"{low} to {high}"
    is_time = of_dates or any(isinstance(end, date) or DAY.fullmatch(str(end)) for end in range.bounds)
    words = TIME_WORDS if is_time else SIZE_WORDS
    ends = [(">=" if range.includes_low else ">", low), ("<=" if range.includes_high else "<", high)]
    return " and ".join(f"{words[sign]} {end}" for sign, end in ends if end)


def _bound_words(bound: Bound) -> str:
    return bound if isinstance(bound, str) else value_text(bound)


def in_notation(typed: str, names: Container[str] = ()) -> str:
    """A range as files write it: “0 to 600” is `[0..600]`. Other text comes back as it is.

    `names` are those that a comparison may name. One that reads like a range, such as “max rounds”, wins.
    """
    text = " ".join(typed.split())
    if text in names or len(text) > MAX_LENGTH or DAY.fullmatch(text):
        return typed
    if found := _INTERVAL.fullmatch(text):
        opening, closing = "(" if found["open_low"] else "[", ")" if found["open_high"] else "]"
        return f"{opening}{found['low']}..{found['high']}{closing}"
    patterns = [
        *((sign, rf"(?:{words})(?: |(?<!\w)|(?=[-.\d]))(.+)") for sign, words in _LEADING.items()),
        *((sign, f"(.+?) ?(?:{words})") for sign, words in _TRAILING.items()),
    ]
    for sign, pattern in patterns:
        found = re.fullmatch(pattern, text, re.IGNORECASE)
        if found and (found[1] in names or re.fullmatch(_END, found[1])):
            return f"{sign} {found[1]}".lstrip()
    return typed
