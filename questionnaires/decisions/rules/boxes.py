"""The cases that a table can meet, as boxes that can be cut out of each other.

Each column is cut into the few stretches that its conditions can tell apart. A row is then a box: for each
column, the set of stretches that it accepts, as the bits of a number. Columns count as independent, so a box
called empty is empty, while one that is not may still hold only cases that cannot occur together.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import groupby, pairwise

from closer_cms.core.values import listed
from questionnaires.decisions.rules.ranges import Bound, Range
from questionnaires.decisions.rules.tables import Condition, OneOf, Row, Table, Within
from questionnaires.decisions.rules.variables import NAMES_IN_A_MESSAGE, Value, Variable
from questionnaires.decisions.rules.wording import SIZE_WORDS, TIME_WORDS, range_words, value_words

Column = str | tuple[str, str]
"""A name; or two names that are compared, whose stretches are less, equal and more."""

Box = dict[Column, int]
ANY = -1
"""Every bit set: what a box accepts in a column that it does not mention."""

LESS, EQUAL, MORE = 1, 2, 4
SIGNS = {LESS: "<", LESS | EQUAL: "<=", MORE: ">", MORE | EQUAL: ">="}

# Covering one box with others can take exponential time. Past this, the search gives up.
MAX_STEPS = 1_000


class Options:
    """The column of a yes-or-no, a choice or a score: a bit for each option."""

    def __init__(self, variable: Variable) -> None:
        self.positions = variable.options
        self.possible = (1 << len(self.positions)) - 1

    def bits(self, values: Iterable[Value]) -> int:
        return sum({1 << self.positions[value] for value in values})

    def words(self, bits: int) -> str:
        named = [value_words(value) for value, at in self.positions.items() if bits >> at & 1]
        others = [value_words(value) for value, at in self.positions.items() if not bits >> at & 1]
        if len(named) <= NAMES_IN_A_MESSAGE:
            return listed(named, "or")
        if len(others) <= NAMES_IN_A_MESSAGE:
            return f"anything but {listed(others, 'or')}"
        return listed([*named[:NAMES_IN_A_MESSAGE], "others"], "or")


class Line:
    """The column of a number or a date: odd bits are its edges, and even bits what lies around them."""

    def __init__(self, variable: Variable, bounds: Iterable[Bound]) -> None:
        self.edges = sorted({*bounds, *variable.range.bounds})
        self.bit_of = {edge: 2 * index + 1 for index, edge in enumerate(self.edges)}
        self.possible = self.bits(variable.range)
        self.void = sum(1 << bit for bit in self._without_a_day()) if variable.type == "date" else 0
        self.possible &= ~self.void

    def _without_a_day(self) -> Iterator[int]:
        for low, high in pairwise(self.edges):
            if high - low == timedelta(1):
                yield self.bit_of[low] + 1
        if date.min in self.bit_of:
            yield 0
        if date.max in self.bit_of:
            yield 2 * len(self.edges)

    def bits(self, range: Range) -> int:
        first = 0 if range.low is None else self.bit_of[range.low] + (not range.includes_low)
        last = 2 * len(self.edges)
        if range.high is not None:
            last = self.bit_of[range.high] - (not range.includes_high)
        return (1 << last + 1) - (1 << first) if first <= last else 0

    def words(self, bits: int) -> str:
        stretches = (bit for bit in range(2 * len(self.edges) + 1) if not self.void >> bit & 1)
        runs = [list(run) for is_set, run in groupby(stretches, lambda bit: bits >> bit & 1) if is_set]
        shown = [range_words(self._range(run[0], run[-1])) for run in runs[:NAMES_IN_A_MESSAGE]]
        return ", or ".join([*shown, "other values"] if runs[NAMES_IN_A_MESSAGE:] else shown)

    def _range(self, first: int, last: int) -> Range:
        low = self.edges[(first - 1) // 2] if first else None
        high = self.edges[last // 2] if last < 2 * len(self.edges) else None
        return Range(low, high, first % 2 == 1, last % 2 == 1)


class Space:
    """All the cases of one table, and the box of each row. The last is that of "otherwise"."""

    def __init__(self, decision: Variable, table: Table, variables: Mapping[str, Variable]) -> None:
        self.variables = variables
        bounds: dict[str, list[Bound]] = {name: [] for name in table.needs}
        for row in table.rows:
            for name, test in row.conditions.items():
                if isinstance(test, Within) and not test.names:
                    bounds[name] += test.range.bounds
        self.options = {name: Options(variables[name]) for name in bounds if not variables[name].is_quantity}
        self.lines = {
            name: Line(known, [*bounds[name], *(decision.range.bounds if known.type == "number" else ())])
            for name in bounds
            if (known := variables[name]).is_quantity
        }
        self.whole: Box = {name: line.possible for name, line in self.lines.items()}
        self.whole |= {name: options.possible for name, options in self.options.items()}
        self.boxes = [self._box(row) for row in table.rows]

    def _box(self, row: Row) -> Box:
        box: Box = {}
        for name, test in row.conditions.items():
            column, bits = self._accepted(name, test)
            if column not in self.whole:
                self.whole[column] = EQUAL if column[0] == column[1] else LESS | EQUAL | MORE
            box[column] = box.get(column, self.whole[column]) & bits
        return box

    def _accepted(self, name: str, test: Condition) -> tuple[Column, int]:
        if isinstance(test, OneOf):
            return name, self.options[name].bits(test.values)
        if not test.names:
            return name, self.lines[name].bits(test.range)
        other, around_zero = test.names[0], test.range.map(lambda bound: 0)
        bits_in_turn = (LESS, EQUAL, MORE) if name <= other else (MORE, EQUAL, LESS)
        bits = sum(bit for bit, size in zip(bits_in_turn, (-1, 0, 1), strict=True) if size in around_zero)
        return (min(name, other), max(name, other)), bits

    def words(self, box: Box) -> str:
        """Such as “amount is 500 to 600, and mood is calm”. Empty for a box that holds every case."""
        narrowed = ((column, bits & self.whole[column]) for column, bits in sorted(box.items(), key=str))
        return ", and ".join(
            self._words(column, bits) for column, bits in narrowed if bits != self.whole[column]
        )

    def _words(self, column: Column, bits: int) -> str:
        if isinstance(column, str):
            return f"{column} is {(self.lines.get(column) or self.options[column]).words(bits)}"
        name, other = column
        words = TIME_WORDS if self.variables[name].type == "date" else SIZE_WORDS
        relation = words[SIGNS[bits]] if bits in SIGNS else "the same as" if bits == EQUAL else "not"
        return f"{name} is {relation} {other}"

    def left_over(self, box: Box, covers: Sequence[Box]) -> Iterator[Box | None]:
        """The pieces of a box that no cover holds. A last `None` says that the search gave up."""
        if not all(box.values()):
            return
        covers = [cover for cover in covers if overlap(box, cover)]
        pieces = [(self.whole | box, 0)]
        for _ in range(MAX_STEPS):
            if not pieces:
                return
            piece, start = pieces.pop()
            index = next((at for at in range(start, len(covers)) if overlap(piece, covers[at])), None)
            if index is None:
                yield piece
                continue
            for column, bits in covers[index].items():
                if beside := piece[column] & ~bits:
                    pieces.append((piece | {column: beside}, index + 1))
                    piece = piece | {column: piece[column] & bits}
        yield None

    def is_covered(self, box: Box, covers: Sequence[Box]) -> bool:
        return not any(True for _ in self.left_over(box, covers))

    def escapes(self, box: Box, covers: Sequence[Box]) -> bool:
        """Whether some of the box is known to lie outside all covers."""
        return next(self.left_over(box, covers), None) is not None

    def is_whole(self, box: Box) -> bool:
        return all(bits == self.whole[column] for column, bits in box.items())


def overlap(box: Box, other: Box) -> bool:
    return all(box.get(column, ANY) & bits for column, bits in other.items())


def shared(box: Box, other: Box) -> Box:
    return box | {column: box.get(column, ANY) & bits for column, bits in other.items()}
