"""Which values reach each row of a table: finds dead rows, and inputs passed on outside a range.

Each column is cut into the few stretches that its conditions can tell apart, with one sample value for each.
A row is then a box: for each column, the set of samples that it accepts, as the bits of a number.
Columns count as independent, so a row called dead is dead, and a range called safe is safe.
"""

from collections.abc import Iterator, Mapping
from datetime import date
from decimal import MAX_PREC, Decimal, localcontext
from itertools import pairwise

from closer_cms.core.findings import Finding
from closer_cms.core.values import quoted
from questionnaires.decisions.rules import rulebook
from questionnaires.decisions.rules.ranges import Range
from questionnaires.decisions.rules.tables import Condition, FromInput, OneOf, Row, Table, Within
from questionnaires.decisions.rules.variables import Value, Variable, value_text

Column = str | tuple[str, Condition]
"""A name; or a comparison with another name, which is a yes-or-no column of its own."""

Box = dict[Column, int]
ANY = -1
"""Every bit set: what a box accepts in a column that it does not mention."""

# Covering one box with others can take exponential time. Past this, the row counts as reachable.
MAX_STEPS = 1_000


def check_coverage(decision: Variable, table: Table, variables: Mapping[str, Variable]) -> Iterator[Finding]:
    samples = {name: _samples(variables[name], table, decision.range) for name in table.needs}
    possible: Box = {name: (1 << len(values)) - 1 for name, values in samples.items()}
    boxes = [_box(row, samples) for row in table.rows]
    for index, row in enumerate(table.rows):
        box = possible | {column: bits & possible.get(column, ANY) for column, bits in boxes[index].items()}
        above = boxes[:index]
        if index < len(table.rows) - 1 and _is_covered(box, above):
            cause = "The rows above take all that it would" if all(box.values()) else "No value meets it"
            yield rulebook.DEAD_ROW.at(
                ("rows", index), f"Row {index + 1} can never fire. {cause}: change, move or remove it."
            )
        elif isinstance(row.outcome, FromInput) and decision.range.bounds:
            source = row.outcome.name
            outside = box[source] & ~_bits(Within(decision.range), samples[source])
            if not _is_covered(box | {source: outside}, above):
                yield rulebook.OUTCOME.at(
                    table.outcome_place(index),
                    f"{quoted(source)} can be outside {decision.range.map(value_text)} here, the range of "
                    f"{quoted(decision.name)}. Catch that in a row above, or narrow the input's range.",
                )


def _samples(variable: Variable, table: Table, outcomes: Range) -> list[Value]:
    """One value from each stretch that the variable can reach."""
    conditions = [row.conditions[variable.name] for row in table.rows if variable.name in row.conditions]
    if not variable.is_quantity:
        named = {value for test in conditions if isinstance(test, OneOf) for value in test.values}
        other = next((value for value in variable.options if value not in named), None)
        return [*named] if other is None else [*named, other]
    ranges = [test.range for test in conditions if isinstance(test, Within) and not test.names]
    bounds = {bound for range in ranges for bound in range.bounds}
    if variable.type == "date":
        days = {bound.toordinal() + step for bound in {date.min, *bounds} for step in (-1, 0, 1)}
        return [date.fromordinal(day) for day in days if 1 <= day <= date.max.toordinal()]
    edges = sorted({Decimal(0), *bounds, *variable.range.bounds, *outcomes.bounds})
    with localcontext(prec=MAX_PREC):
        between = [(low + high) * Decimal("0.5") for low, high in pairwise(edges)]
        numbers = [edges[0] - 1, *edges, *between, edges[-1] + 1]
    return [number for number in numbers if number in variable.range]


def _bits(condition: Condition, samples: list[Value]) -> int:
    return sum(1 << index for index, sample in enumerate(samples) if condition.holds(sample, {}))


def _box(row: Row, samples: Mapping[str, list[Value]]) -> Box:
    box: Box = {}
    for name, condition in row.conditions.items():
        if condition.names:
            box[name, condition] = 0b01
        else:
            box[name] = _bits(condition, samples[name])
    return box


def _is_covered(box: Box, covers: list[Box]) -> bool:
    """Cuts each cover out of the box in turn, and looks for a piece that is left over."""
    if not all(box.values()):
        return True
    covers = [cover for cover in covers if _overlap(box, cover)]
    pieces = [(box, 0)]
    for _ in range(MAX_STEPS):
        if not pieces:
            return True
        piece, start = pieces.pop()
        index = next((at for at in range(start, len(covers)) if _overlap(piece, covers[at])), None)
        if index is None:
            return False
        for column, bits in covers[index].items():
            if beside := piece.get(column, ANY) & ~bits:
                pieces.append((piece | {column: beside}, index + 1))
                piece = piece | {column: piece.get(column, ANY) & bits}
    return False


def _overlap(box: Box, cover: Box) -> bool:
    return all(box.get(column, ANY) & bits for column, bits in cover.items())
