"""What a table does that its rows do not show: what falls to "otherwise", and where rows overlap.

These are no findings, since a first-hit table overlaps on purpose.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from questionnaires.decisions.rules.boxes import Box, Space, overlap, shared
from questionnaires.decisions.rules.tables import Table
from questionnaires.decisions.rules.variables import Variable

MOST_NAMED = 6
MOST_PIECES_JOINED = 60
MOST_OVERLAPS_TRIED = 100


@dataclass(frozen=True)
class Notes:
    otherwise: str
    """A sentence, which `cases` completes."""

    cases: list[str]
    overlaps: list[str]


def notes_on(decision: Variable, table: Table, variables: Mapping[str, Variable]) -> Notes:
    space = Space(decision, table, variables)
    overlaps = list(islice(_overlaps(space), MOST_NAMED + 1))
    if overlaps[MOST_NAMED:]:
        overlaps[MOST_NAMED] = "Further rows overlap too."
    pieces = list(islice(space.left_over({}, space.boxes[:-1]), MOST_PIECES_JOINED))
    cases = [space.words(box) for box in _joined([piece for piece in pieces if piece is not None])]
    if not pieces:
        return Notes("Nothing falls to “otherwise”: the rows take every case.", [], overlaps)
    if not cases:
        return Notes("The rows cross in too many ways to say what falls to “otherwise”.", [], overlaps)
    if not all(cases):
        return Notes("Every case falls to “otherwise”.", [], overlaps)
    if len(cases) > MOST_NAMED or len(pieces) == MOST_PIECES_JOINED or None in pieces:
        return Notes(
            "Among the cases that fall to “otherwise” are those where:", cases[:MOST_NAMED], overlaps
        )
    return Notes("A case falls to “otherwise” where:", cases, overlaps)


def _joined(pieces: list[Box]) -> list[Box]:
    """Pieces that differ in one column alone read better as one."""
    joined: list[Box] = []
    while pieces:
        piece = pieces.pop()
        for other in joined:
            if sum(bits != other[column] for column, bits in piece.items()) == 1:
                joined.remove(other)
                pieces.append({column: bits | other[column] for column, bits in piece.items()})
                break
        else:
            joined.append(piece)
    return joined


def _overlaps(space: Space) -> Iterator[str]:
    rows = space.boxes[:-1]
    pairs = (
        (earlier, later)
        for later, box in enumerate(rows)
        if not space.is_covered(box, rows[:later])  # a finding says so
        for earlier in range(later)
        if overlap(box, rows[earlier])
    )
    for earlier, later in islice(pairs, MOST_OVERLAPS_TRIED):
        both = shared(rows[later], rows[earlier])
        if not space.is_covered(both, rows[:earlier]):
            yield f"Row {earlier + 1} takes part of row {later + 1}: where {space.words(both)}."
