"""The named, typed things that rules speak of, and the values that each can take."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from itertools import islice

from closer_cms.core.canonical import Json, JsonObject, compact, digest
from closer_cms.core.values import as_object, is_number, listed, quoted
from questionnaires.decisions.rules.content import content_text, is_structured
from questionnaires.decisions.rules.questions import criteria_of
from questionnaires.decisions.rules.ranges import Range, Unfit, parse_number, parse_range

Value = bool | str | Decimal | date
"""Numbers are decimals, as in DMN, so that 0.1 is on the edge of `<= 0.1` and not beside it."""

DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
NAMES_IN_A_MESSAGE = 8


class Role(StrEnum):
    INPUT = "input"
    HELPER = "helper"
    QUESTION = "question"


@dataclass(frozen=True)
class Variable:
    """An input, a helper or a question whose declaration has no errors."""

    name: str
    role: Role
    declaration: JsonObject

    @property
    def type(self) -> str:
        return self.declaration["type"]

    @property
    def is_quantity(self) -> bool:
        return self.type in ("number", "date")

    @property
    def instructions(self) -> str:
        return content_text(self.declaration.get("instructions") or "")

    @cached_property
    def shape(self) -> str:
        """A hash of all that tables can depend on, which leaves out instructions and descriptions."""
        return digest([self.role, self.type, list(self.options), self._number_criteria.get("range")])

    @cached_property
    def options(self) -> dict[Value, int]:
        """Each value with its position from zero. Empty for numbers and dates."""
        if self.type == "noul":
            return {True: 0, False: 1}
        members = [] if self.is_quantity else criteria_of(self.declaration)
        return {content_text(member): position for position, member in enumerate(members)}

    @cached_property
    def range(self) -> Range:
        text = self._number_criteria.get("range")
        return parse_range(text) if text else Range()

    @property
    def unit(self) -> str:
        return self._number_criteria.get("unit") or ""

    @property
    def _number_criteria(self) -> JsonObject:
        return as_object(criteria_of(self.declaration)) if self.type == "number" else {}

    def read(self, given: Json) -> Value:
        """The value that some JSON stands for. Raises `Unfit` unless this variable can take it."""
        if self.type == "date":
            return parse_day(given)
        if self.type == "number":
            if not is_number(given):
                raise Unfit(f"{quoted(given)} is not a number. Write digits, with no quotes.")
            if (number := Decimal(repr(given))) not in self.range:
                raise Unfit(
                    f"{quoted(given)} is outside the range of {quoted(self.name)}. "
                    f"Use a number that meets {self.range.map(value_text)}."
                )
            return number
        if self.type == "noul":
            if not isinstance(given, bool):
                raise Unfit(f"{quoted(given)} is neither yes nor no. Write true or false, with no quotes.")
            return given
        text = content_text(given) if is_structured(given) else given
        if not isinstance(text, str) or text not in self.options:
            noun = "option" if self.type == "choice" else "level"
            raise Unfit(
                f"{quoted(given)} is no {noun} of {quoted(self.name)}. Choose {some_of(self.options, 'or')}."
            )
        return text

    def json_from_text(self, text: str) -> Json:
        """The JSON for a value that was typed, or used as a key."""
        if self.type == "number":
            return value_json(parse_number(text.strip()))
        return {"true": True, "false": False}.get(text, text) if self.type == "noul" else text

    def in_order(self, values: Iterable[Value]) -> list[Value]:
        """Options and levels as their author listed them, numbers and dates ascending."""
        return sorted(values) if self.is_quantity else sorted(values, key=self.options.__getitem__)


def parse_day(given: Json) -> date:
    if isinstance(given, str) and DAY.fullmatch(given):
        with suppress(ValueError):
            return date.fromisoformat(given)
    raise Unfit(f"{quoted(given)} is not a date. Write it as year-month-day, as in 2027-03-09.")


def value_json(value: Value) -> Json:
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    return value.isoformat() if isinstance(value, date) else value


def value_text(value: Value) -> str:
    """As `Variable.json_from_text` reads it back. Numbers have no exponent, which DMN 1.3 lacks."""
    if isinstance(value, Decimal):
        return f"{value:f}"
    return compact(value) if isinstance(value, bool) else str(value)


def some_of(names: Iterable[Value], joint: str = "and") -> str:
    shown = [quoted(name) for name in islice(names, NAMES_IN_A_MESSAGE + 1)]
    return listed([*shown[:-1], "others"] if len(shown) > NAMES_IN_A_MESSAGE else shown, joint)
