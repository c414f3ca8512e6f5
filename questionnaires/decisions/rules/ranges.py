"""Intervals such as `[0..365]` and comparisons such as `> 0`. They are parsed, never evaluated."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from closer_cms.core.values import quoted

MAX_LENGTH = 500

NUMBER = re.compile(r"-?(?:[0-9]{1,300}(?:\.[0-9]+)?|\.[0-9]+)")  # longer would overflow a float
COMPARISON = re.compile(r"([<>])(=?)(.*)", re.DOTALL)

Bound = Any
"""A number, a date, or the name of something that has one."""


class Unfit(ValueError):
    """A value is not what its place needs. The message is for the editor."""


@dataclass(frozen=True)
class Range:
    """A bound of `None` leaves that side open-ended."""

    low: Bound = None
    high: Bound = None
    includes_low: bool = False
    includes_high: bool = False

    def __contains__(self, value: Bound) -> bool:
        above = self.low is None or value > self.low or (self.includes_low and value == self.low)
        below = self.high is None or value < self.high or (self.includes_high and value == self.high)
        return above and below

    @property
    def bounds(self) -> list[Bound]:
        return [bound for bound in (self.low, self.high) if bound is not None]

    @property
    def is_empty(self) -> bool:
        if self.low is None or self.high is None:
            return False
        return self.low > self.high or (self.low == self.high and self.low not in self)

    def map(self, convert: Callable[[Bound], Bound]) -> "Range":
        low, high = (None if bound is None else convert(bound) for bound in (self.low, self.high))
        return Range(low, high, self.includes_low, self.includes_high)

    def __str__(self) -> str:
        if self.high is None:
            return f"{'>=' if self.includes_low else '>'} {self.low}"
        if self.low is None:
            return f"{'<=' if self.includes_high else '<'} {self.high}"
        if self.low == self.high and self.includes_low and self.includes_high:
            return str(self.low)
        return (
            f"{'[' if self.includes_low else '('}{self.low}..{self.high}{']' if self.includes_high else ')'}"
        )


def split_range(text: str) -> Range | None:
    """The range with its bounds still as text, or `None` for what is no interval or comparison."""
    text = text.strip()
    if len(text) > MAX_LENGTH:
        raise Unfit(f"This is longer than {MAX_LENGTH} characters, which is the limit. Shorten it.")
    if comparison := COMPARISON.fullmatch(text):
        sign, equals, bound = comparison.groups()
        if sign == ">":
            return Range(low=bound.strip(), includes_low=bool(equals))
        return Range(high=bound.strip(), includes_high=bool(equals))
    low, dots, high = text[1:-1].partition("..")
    if dots and text[0] in "[(]" and text[-1] in "])[":
        if high.startswith("."):
            raise Unfit(f"{quoted(text)} has three dots. Put two between the ends, as in [0..0.5].")
        return Range(low.strip(), high.strip(), text[0] == "[", text[-1] == "]")
    return None


def parse_number(text: str) -> Decimal:
    if not NUMBER.fullmatch(text):
        raise Unfit(f"{quoted(text)} is not a number. Write digits only, as in 1200 or -0.5.")
    return Decimal(text)


def parse_range(text: str) -> Range:
    """The range of a number question."""
    split = split_range(text)
    if split is None:
        raise Unfit(
            f"{quoted(text)} is not a range. Write an interval such as [0..100], or a comparison such as > 0."
        )
    numbers = split.map(parse_number)
    if numbers.is_empty:
        raise Unfit(f"No number lies in {quoted(text)}. Put the lower end first, and leave room between.")
    return numbers
