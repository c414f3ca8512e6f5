"""Definitions, tables and results in an editor's words. What takes raw JSON survives any faults in it."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.diff import in_words
from closer_cms.core.values import as_list, as_object, counted, is_whole, listed
from questionnaires.decisions.rules.engine import Result
from questionnaires.decisions.rules.grid import cell_text, rows_of
from questionnaires.decisions.rules.questions import KEYS, TYPES, type_of
from questionnaires.decisions.rules.variables import Value, Variable, value_text

CRITERIA_LABELS = {"noul": {"true": "Yes", "false": "No"}, "number": {"unit": "Unit", "range": "Range"}}


def value_words(value: Value) -> str:
    return ("Yes" if value else "No") if isinstance(value, bool) else value_text(value)


def choices_of(variable: Variable) -> list[tuple[str, str]]:
    return [(value_text(value), value_words(value)) for value in variable.options]


def hint_for(variable: Variable) -> str:
    limits = str(variable.range.map(value_text)) if variable.range.bounds else ""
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
    facts += [(labels.get(key, key), in_words(text or "")) for key, text in as_object(criteria).items()]
    facts += [(f"Level {index}", in_words(level)) for index, level in enumerate(as_list(criteria))]
    if not isinstance(criteria, dict | list | None):
        facts.append(("Criteria", in_words(criteria)))
    return facts + [(key, in_words(value)) for key, value in definition.items() if key not in KEYS]


def table_words(table: Json, fired: Mapping[int, Fraction]) -> JsonObject:
    rows = rows_of(table)
    conditions = [as_object(row.get("when")) for row in rows]
    columns = sorted({name for tests in conditions for name in tests})
    return {
        "columns": columns,
        "rows": [
            {
                "cells": [_cell_words(tests[name]) if name in tests else "" for name in columns],
                "outcome": _outcome_words(row.get("then")),
                "note": cell_text(row.get("note")),
                "chance": percent(fired[index]) if index in fired else "",
            }
            for index, (row, tests) in enumerate(zip(rows, conditions, strict=True))
        ],
    }


def _cell_words(cell: Json) -> str:
    if isinstance(cell, list):
        return listed(map(_cell_words, cell), "or")
    return value_words(cell) if isinstance(cell, bool) else cell_text(cell)


def _outcome_words(outcome: Json) -> str:
    if "input" not in as_object(outcome):
        return _cell_words(outcome)
    name, days = cell_text(outcome["input"]), outcome.get("days")
    if not (days and is_whole(days)):
        return name
    return f"{name} {'+' if days > 0 else '−'} {counted(abs(days), 'day')}"


@dataclass(frozen=True)
class ResultDisplay:
    result: Result
    table: Json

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
