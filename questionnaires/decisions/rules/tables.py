"""A decision table: rows of conditions and an outcome, of which the first that matches wins."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property, lru_cache

from closer_cms.core.findings import Place
from questionnaires.decisions.rules.ranges import Range
from questionnaires.decisions.rules.variables import Value

Facts = Mapping[str, Value]


@dataclass(frozen=True)
class OneOf:
    """The condition on a yes-or-no, a choice or a score."""

    values: tuple[Value, ...]

    @property
    def names(self) -> list[str]:
        return []

    def holds(self, value: Value, facts: Facts) -> bool:
        return value in self._members

    @cached_property
    def _members(self) -> frozenset[Value]:
        return frozenset(self.values)


@dataclass(frozen=True)
class Within:
    """The condition on a number or a date. Its bounds are all values, or all the name of another one."""

    range: Range

    @cached_property
    def names(self) -> list[str]:
        return [bound for bound in self.range.bounds if isinstance(bound, str)]

    def holds(self, value: Value, facts: Facts) -> bool:
        return value in (self.range.map(facts.__getitem__) if self.names else self.range)


Condition = OneOf | Within


@dataclass(frozen=True)
class FromInput:
    """The outcome that passes on a number input, or a date input moved by some days."""

    name: str
    days: int = 0

    def value(self, facts: Facts) -> Value:
        given = facts[self.name]
        return given + timedelta(self.days) if isinstance(given, date) else given


@dataclass(frozen=True)
class Row:
    conditions: Mapping[str, Condition]
    outcome: Value | FromInput
    note: str = ""

    @cached_property
    def comparisons(self) -> list[tuple[str, Condition]]:
        """The conditions that compare one name with another."""
        return [(name, test) for name, test in self.conditions.items() if test.names]

    def value(self, facts: Facts) -> Value:
        return self.outcome.value(facts) if isinstance(self.outcome, FromInput) else self.outcome


@dataclass(frozen=True)
class Table:
    rows: tuple[Row, ...]
    """The last is the "otherwise" row, which has no conditions."""

    @cached_property
    def columns(self) -> list[str]:
        return sorted({name for row in self.rows for name in row.conditions})

    @cached_property
    def needs(self) -> list[str]:
        """Every input and decision that the table reads."""
        bounds = (name for row in self.rows for test in row.conditions.values() for name in test.names)
        passed_on = (row.outcome.name for row in self.rows if isinstance(row.outcome, FromInput))
        return sorted({*self.columns, *bounds, *passed_on})

    def first_match(self, facts: Facts) -> int:
        candidates = -1
        for name in self.columns:
            candidates &= self._rows_open_to(name, facts[name])
        while True:  # the "otherwise" row is always a candidate, and compares nothing
            index = (candidates & -candidates).bit_length() - 1
            if all(test.holds(facts[name], facts) for name, test in self.rows[index].comparisons):
                return index
            candidates &= candidates - 1

    @cached_property
    def _rows_open_to(self) -> Callable[[str, Value], int]:
        """A bit for each row that one value does not rule out. A run meets the same values again and again."""

        @lru_cache(maxsize=1024)
        def rows_open_to(name: str, value: Value) -> int:
            tests = enumerate(row.conditions.get(name) for row in self.rows)
            return sum(1 << index for index, test in tests if not test or test.names or test.holds(value, {}))

        return rows_open_to

    def outcome_place(self, index: int) -> Place:
        return ("otherwise",) if index == len(self.rows) - 1 else ("rows", index, "then")
