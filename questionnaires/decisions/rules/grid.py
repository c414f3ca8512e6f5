"""Between a table and the grid in which it is edited. Every cell of a grid is text, as it was typed."""

from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal

from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.findings import Place
from closer_cms.core.values import as_list, as_object, as_text, is_number, quoted
from questionnaires.decisions.rules.content import content_text
from questionnaires.decisions.rules.ranges import Unfit, parse_number
from questionnaires.decisions.rules.variables import Variable, value_json, value_text
from questionnaires.decisions.rules.wording import in_notation

Grid = list[JsonObject]
"""Rows of `when`, `then`, `input`, `days` and `note`. The last is the "otherwise" row."""


def rows_of(table: Json) -> list[JsonObject]:
    table = as_object(table)
    return [*map(as_object, as_list(table.get("rows"))), {"then": table.get("otherwise")}]


def to_grid(table: Json) -> Grid:
    return [_grid_row(row) for row in rows_of(table)]


def _grid_row(row: JsonObject) -> JsonObject:
    source = as_object(row.get("then"))
    return {
        "when": {
            name: list(map(cell_text, test)) if isinstance(test, list) else cell_text(test)
            for name, test in as_object(row.get("when")).items()
        },
        "then": "" if "input" in source else cell_text(row.get("then")),
        "input": cell_text(source.get("input")),
        "days": cell_text(source.get("days")),
        "note": cell_text(row.get("note")),
    }


def cell_text(value: Json) -> str:
    if is_number(value):
        return value_text(Decimal(repr(value)))
    return "" if value is None else content_text(value)


def from_grid(grid: Json, stored: Json, decision: Variable, variables: Mapping[str, Variable]) -> Json:
    """The table for a grid. What cannot be read stays text, for the rules to point at."""
    if stored is not None and grid == to_grid(stored):
        return stored
    *rows, otherwise = map(as_object, as_list(grid) or [{}])
    return {
        "rows": [
            {"when": _conditions(as_object(row.get("when")), variables), "then": _outcome(row, decision)}
            | ({"note": note} if (note := as_text(row.get("note")).strip()) else {})
            for row in rows
        ],
        "otherwise": _outcome(otherwise, decision),
    }


def _conditions(cells: JsonObject, variables: Mapping[str, Variable]) -> JsonObject:
    conditions = {}
    for name, cell in cells.items():
        tested = variables.get(name)
        if tested and tested.type == "noul":
            values = [tested.json_from_text(as_text(text)) for text in as_list(cell) or [cell] if text]
            cell = values[0] if len(values) == 1 else values
        elif tested and tested.is_quantity and isinstance(cell, str):
            cell = in_notation(cell.strip(), variables)
        if cell not in ("", []):
            conditions[name] = cell
    return conditions


def _outcome(row: JsonObject, decision: Variable) -> Json:
    if decision.is_quantity and (source := as_text(row.get("input"))):
        days = as_text(row.get("days")).strip() if decision.type == "date" else ""
        return {"input": source} | ({"days": _number_or_text(days.removeprefix("+"))} if days else {})
    if not (text := as_text(row.get("then"))).strip():
        return None
    return _number_or_text(text) if decision.type == "number" else decision.json_from_text(text)


def _number_or_text(text: str) -> Json:
    with suppress(Unfit):
        return value_json(parse_number(text.strip()))
    return text


def cell_name(place: Place) -> str:
    """What an editor calls a place inside a table."""
    match place:
        case ("rows", int(index), "when", name):
            return f"Row {index + 1}, under {quoted(name)}"
        case ("rows", int(index), _):
            return f"Row {index + 1}"
        case ("otherwise",):
            return "The “otherwise” row"
    return ""
