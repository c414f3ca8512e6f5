"""Definitions, tables and results in an editor's words. What takes raw JSON survives any faults in it."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.diff import in_words
from closer_cms.core.findings import Finding
from closer_cms.core.values import as_list, as_object, counted, is_whole, listed
from questionnaires.decisions.rules.engine import Result
from questionnaires.decisions.rules.grid import cell_text, rows_of
from questionnaires.decisions.rules.notes import Notes
from questionnaires.decisions.rules.questions import KEYS, TYPES, type_of
from questionnaires.decisions.rules.ranges import Unfit, split_range
from questionnaires.decisions.rules.variables import Value, Variable, value_text
from questionnaires.decisions.rules.wording import range_words, value_words

CRITERIA_LABELS = {"noul": {"true": "Yes", "false": "No"}, "number": {"unit": "Unit", "range": "Range"}}
MOST_IDLE_ROWS = 12


def choices_of(variable: Variable) -> list[tuple[str, str]]:
    return [(value_text(value), value_words(value)) for value in variable.options]


def hint_for(variable: Variable) -> str:
    limits = range_words(variable.range)
    details = ", ".join(filter(None, [variable.unit, limits]))
    instructions = in_words(variable.declaration.get("instructions") or "")
    return f"{instructions} ({details})".lstrip() if details else instructions


def percent(chance: Fraction) -> str:
    """Never rounds the possible to 0% or the doubtful to 100%."""
    tenths = round(chance * 1000)
    if chance.denominator > 1 and tenths in (0, 1000):
        return ">99.9%" if tenths else "<0.1%"
    return f"{tenths / 10:g}%"


def facts_of(definition: Json) -> list[tuple[str, str]]:
    """Labels and texts for everything that a definition says besides its instructions."""
    if not isinstance(definition, dict):
        return [("Not a question", in_words(definition))]
    kind, criteria = type_of(definition), definition.get("criteria")
    facts = [("Type", TYPES.get(kind) or in_words(definition.get("type")))]
    labels = CRITERIA_LABELS.get(kind, {})
    for key, given in as_object(criteria).items():
        text = in_words(given or "")
        facts.append((labels.get(key, key), stated_range(text) if labels.get(key) == "Range" else text))
    facts += [(f"Level {index}", in_words(level)) for index, level in enumerate(as_list(criteria))]
    if not isinstance(criteria, dict | list | None):
        facts.append(("Criteria", in_words(criteria)))
    return facts + [(key, in_words(value)) for key, value in definition.items() if key not in KEYS]


def stated_range(text: str, *, of_dates: bool = False) -> str:
    """A written range in words. Any other text comes back as it is."""
    with suppress(Unfit):
        if (range := split_range(text)) and all(range.bounds):
            return range_words(range, of_dates=of_dates)
    return text


def table_words(table: Json, fired: Mapping[int, Fraction], marked: Collection[int] = ()) -> JsonObject:
    """A long table that has been run shows only the rows that fired."""
    rows = rows_of(table)
    columns = sorted({name for row in rows for name in as_object(row.get("when"))})
    shown = fired if fired and len(rows) - len(fired) > MOST_IDLE_ROWS else range(len(rows))

    def row_words(index: int) -> JsonObject:
        tests = as_object(rows[index].get("when"))
        return {
            "number": "" if index == len(rows) - 1 else str(index + 1),
            "cells": [_cell_words(tests[name]) if name in tests else "" for name in columns],
            "outcome": outcome_words(rows[index].get("then")),
            "note": cell_text(rows[index].get("note")),
            "chance": percent(fired[index]) if index in fired else "",
            "is_marked": index in marked,
        }

    return {
        "columns": columns,
        "rows": list(map(row_words, shown)),
        "left_out": len(rows) - len(shown),
        "last_name": "Otherwise" if len(rows) > 1 else "Always",
    }


def readings(
    table: JsonObject, findings: list[Finding], variables: Mapping[str, Variable]
) -> list[JsonObject]:
    """For each row, how its cells on numbers and dates were read, or why they could not be."""
    faults = {finding.place: finding.message for finding in findings}
    return [
        {
            name: {"text": fault or _reading(cell, variables[name]), "isFault": bool(fault)}
            for name, cell in row["when"].items()
            if name in variables and variables[name].is_quantity
            for fault in [faults.get(("rows", index, "when", name))]
        }
        for index, row in enumerate(table["rows"])
    ]


def _reading(cell: Json, variable: Variable) -> str:
    text = cell_text(cell)
    words = stated_range(text, of_dates=variable.type == "date")
    if words == text:
        return f"exactly {text}"
    return f"from {words}, both included" if " to " in words and text.startswith("[") else words


def condition_words(row: JsonObject) -> str:
    tests = as_object(row.get("when")).items()
    return " and ".join(f"{name} is {_cell_words(cell)}" for name, cell in tests) or "anything holds"


def _cell_words(cell: Json) -> str:
    if isinstance(cell, list):
        return listed(map(_plain_words, cell), "or")
    return stated_range(cell) if isinstance(cell, str) else _plain_words(cell)


def _plain_words(value: Json) -> str:
    if isinstance(value, bool):
        return value_words(value)
    return in_words(value) if isinstance(value, dict | list) else cell_text(value)


def outcome_words(outcome: Json) -> str:
    if "input" not in as_object(outcome):
        return _plain_words(outcome)
    name, days = cell_text(outcome["input"]), outcome.get("days")
    if not (days and is_whole(days)):
        return name
    return f"{name} {'+' if days > 0 else '−'} {counted(abs(days), 'day')}"


@dataclass(frozen=True)
class ResultDisplay:
    result: Result
    table: Json
    notes: Notes | None = None

    @property
    def headline(self) -> str:
        return self._words(self.result.likeliest)

    @property
    def remark(self) -> str:
        if len(self.result.outcomes) == 1:
            return "certain"
        confidence = f"{percent(self.result.outcomes[self.result.likeliest])} likely"
        score = self.result.answer().get("score")
        return confidence if score is None else f"{confidence}; score {round(score, 3):g}"

    @property
    def bars(self) -> list[tuple[str, str, str]]:
        """Each outcome, its chance in words, and the width of its bar."""
        outcomes = self.result.outcomes.items()
        return [(self._words(value), percent(chance), f"{float(chance):.2%}") for value, chance in outcomes]

    def _words(self, value: Value) -> str:
        return f"{value_words(value)} {self.result.decision.unit}".strip()
