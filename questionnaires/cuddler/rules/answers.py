"""What counts as an answer of each type, and when a condition holds for one."""

import math
import operator
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from closer_cms.core.canonical import Json
from closer_cms.core.values import is_number
from questionnaires.cuddler.rules.vocabulary import INCLUSIONS, SELECTS, VALUELESS, operator_fits

Value = Any
"""An answer as routing compares it: None when empty, a frozenset for both selects, else the JSON value.

Dates stay text, because `YYYY-MM-DD` sorts by day.
"""

EXPECTED = {
    "short-text": "text",
    "long-text": "text",
    "select-one": "one option",
    "select-many": "one or more options",
    "number": "a number",
    "percentage": "a number from 0 to 100",
    "date": "a date written as YYYY-MM-DD",
}

_TESTS: dict[str, Callable[[Value, Value], bool]] = {
    "equals": operator.eq,
    "includes-any": lambda answer, value: not answer.isdisjoint(value),
    "includes-all": operator.ge,
    "greater-than": operator.gt,
    "greater-than-or-equal": operator.ge,
    "less-than": operator.lt,
    "less-than-or-equal": operator.le,
}


def is_empty(answer: Json) -> bool:
    return answer is None or answer == [] or (isinstance(answer, str) and not answer.strip())


def is_date(text: Json) -> bool:
    # The pattern comes first because `fromisoformat` also reads week dates and dates without hyphens.
    if not isinstance(text, str) or not re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", text):
        return False
    try:
        date.fromisoformat(text)
    except ValueError:
        return False
    return True


def number_from(text: str) -> Json:
    """A typed number, with 5 and 5.0 kept apart. Other text comes back as it is, for a rule to name."""
    for parse in (int, float):
        with suppress(ValueError):
            if isinstance(number := parse(text), int) or math.isfinite(number):
                return number
    return text


def members(value: Json) -> list[Json]:
    """A single value stands for a list of one."""
    return value if isinstance(value, list) else [value]


def has_type(value: Json, answer_type: str) -> bool:
    match answer_type:
        case "short-text" | "long-text" | "select-one":
            return isinstance(value, str)
        case "select-many":
            return value != [] and all(isinstance(member, str) for member in members(value))
        case "number":
            return is_number(value)
        case "percentage":
            return is_number(value) and 0 <= value <= 100
        case "date":
            return is_date(value)
    return False


def fits(answer: Json, answer_type: str, options: Collection[str]) -> bool:
    if is_empty(answer):
        return True
    return has_type(answer, answer_type) and (
        answer_type not in SELECTS or all(member in options for member in members(answer))
    )


def comparable(answer: Json, answer_type: str) -> Value:
    """The value of an answer that fits."""
    if is_empty(answer):
        return None
    return frozenset(members(answer)) if answer_type in SELECTS else answer


@dataclass(frozen=True)
class Condition:
    answer_type: str
    operator: str
    value: Json = None

    @property
    def value_type(self) -> str:
        """The answer type that the value must have."""
        return "select-many" if self.operator in INCLUSIONS else self.answer_type

    @cached_property
    def operand(self) -> Value:
        """What answers are compared with: None if there is no value, or if it or the operator is a misfit."""
        if self.operator in VALUELESS or not operator_fits(self.operator, self.answer_type):
            return None
        if not has_type(self.value, self.value_type):
            return None
        return frozenset(members(self.value)) if self.answer_type in SELECTS else self.value

    def holds(self, answer: Value) -> bool:
        match self.operator:
            case "always":
                return True
            case "is-empty":
                return answer is None
            case "is-not-empty":
                return answer is not None
            case "not-equals":
                return answer is None or answer != self.operand
        return answer is not None and self.operand is not None and _TESTS[self.operator](answer, self.operand)
