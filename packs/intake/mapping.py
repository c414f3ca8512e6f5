"""From a handover to a table in the product's own columns, with an account of every choice made on the way."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import sha256

from tablib import Dataset

from closer_cms.core.findings import Finding
from closer_cms.core.reading import UNSTORABLE
from closer_cms.core.values import listed, quoted
from packs.intake.guessing import IDS, OPTION_TEXTS, guess_columns, near_miss
from packs.intake.handover import Cell, Handover, Row, text_of
from packs.intake.headers import meaning_of
from packs.intake.markers import split_options
from packs.sheets import book
from packs.sheets.cells import Garbled, folded
from packs.sheets.columns import FURTHER_OPTIONS, LABELS, OPTIONS, flattened_options
from packs.sheets.table import ROW, Table

SAMPLES = 3
MOST_LINES_NAMED = 10


@dataclass(frozen=True)
class Column:
    header: str
    samples: list[str]
    proposed: str
    """What it is taken for unless somebody chooses otherwise. Empty: it is left out."""

    target: str
    is_remembered: bool

    @property
    def is_evident(self) -> bool:
        """Whether its header is the name of what it is taken for."""
        return bool(self.target) and folded(self.header) in (folded(self.target), folded(LABELS[self.target]))


@dataclass
class Mapped:
    handover: Handover
    columns: list[Column]
    table: Table
    assumed: list[str] = field(default_factory=list)
    labels: dict[int, str] = field(default_factory=dict)
    """Each row's question as it was given, also of rows that cannot be read or were unticked."""


def targets_for(handover: Handover) -> dict[str, str]:
    """What a column can be taken for, with the label of each."""
    return {name: label for name, label in LABELS.items() if handover.is_sheet or name not in IDS}


def signature_of(handover: Handover) -> str:
    """The same for all handovers with these headers. Empty if the sender gave none."""
    own = sorted(folded(header) for header in handover.headers if header not in handover.made_up)
    return sha256(repr((handover.is_sheet, own)).encode()).hexdigest() if own else ""


def map_columns(
    handover: Handover,
    chosen: Mapping[str, str],
    remembered: Mapping[str, str],
    unticked: Collection[int] = (),
) -> Mapped:
    """`chosen` and `remembered` give the target by folded header, and "" for a column to leave out."""
    columns = list(_columns(handover, chosen, remembered))
    taken = {column.header: column.target for column in columns if column.target}
    findings = [f for f in handover.findings if not f.place or f.place[0] not in unticked]
    findings += [
        *_passed_over(handover),
        *_left_out(columns, chosen, handover),
        *_unusable(taken, handover),
        *_misplaced(chosen, handover),
    ]
    mapped = Mapped(
        handover,
        columns,
        Table(Dataset(headers=[ROW]), findings),
        [*handover.assumed, *_assumed(columns, chosen)],
    )
    _fill(mapped, taken, unticked)
    return mapped


def key_of(header: str) -> str:
    """By which a choice is matched with a header, whatever its case and spacing."""
    return "".join(header.casefold().split())


def _columns(
    handover: Handover, chosen: Mapping[str, str], remembered: Mapping[str, str]
) -> Iterator[Column]:
    guessed, targets = guess_columns(handover), {"", *targets_for(handover)}
    decided = {key: target for key, target in {**remembered, **chosen}.items() if target in targets}
    holders = {decided[key_of(header)]: header for header in guessed if key_of(header) in decided}
    for header, guess in guessed.items():
        key = key_of(header)
        if key not in decided and _is_outdone(header, guess, holders.setdefault(guess, header), handover):
            guess = ""
        is_remembered = key in remembered and remembered[key] in targets
        proposed = remembered[key] if is_remembered else guess
        yield Column(
            header, handover.values_of(header, SAMPLES), proposed, decided.get(key, proposed), is_remembered
        )


def _is_outdone(header: str, guess: str, holder: str, handover: Handover) -> bool:
    """Whether another column is the same thing. Two of one name are left to stand, and so are refused."""
    if holder == header or guess == FURTHER_OPTIONS or not _overlap(handover, header, holder):
        return False
    return folded(header.partition(" (column ")[0]) != folded(holder)


def _overlap(handover: Handover, one: str, other: str) -> bool:
    return handover.is_sheet or any(one in cells and other in cells for _, cells in handover.rows)


def _passed_over(handover: Handover) -> Iterator[Finding]:
    if lines := handover.passed_over:
        unit = "row" if handover.unit == "Row" else "line"
        named = [f"{unit} {number}, {quoted(text)}" for number, text in lines[:MOST_LINES_NAMED]]
        more = f"; and {len(lines) - len(named):,} more" if len(lines) > len(named) else ""
        yield book.PASSED_OVER.at((), f"Passed over as no question: {'; '.join(named)}{more}.")


def _left_out(columns: list[Column], chosen: Mapping[str, str], handover: Handover) -> Iterator[Finding]:
    taken = {column.target for column in columns}
    for column in columns:
        if column.target or column.is_remembered or key_of(column.header) in chosen:
            continue
        name, meant = quoted(column.header), meaning_of(column.header)
        if meant in IDS and not handover.is_sheet:
            continue
        if meant in taken - {""}:
            why = f"{name} is left out, since another column is the {LABELS[meant].lower()}."
        elif meant:
            why = f"{name} is left out, since its values, such as {quoted(column.samples[0])}, do not fit."
        elif (near := near_miss(column.header)) and near not in taken:
            why = f"{name} is not understood, and is left out. Is it “{near}”? If so, say that it is."
        else:
            why = f"{name} is not understood, and is left out."
        yield book.LEFT_OUT.at((), why)


def _unusable(taken: dict[str, str], handover: Handover) -> Iterator[Finding]:
    holders: dict[str, str] = {}
    for header, target in taken.items():
        holder = holders.setdefault(target, header)
        if holder != header and target != FURTHER_OPTIONS and _overlap(handover, header, holder):
            message = f"{quoted(holder)} and {quoted(header)} are both taken for “{target}”. Leave one out."
            yield book.COLUMN.at((), message)
    if not holders.keys() & {"text", "id"} and not _is_two_choices(taken):
        headers = listed(map(quoted, handover.headers[:MOST_LINES_NAMED]), "or")
        yield book.COLUMN.at((), f"No column is known to hold the questions. Say which does: {headers}.")


def _misplaced(chosen: Mapping[str, str], handover: Handover) -> Iterator[Finding]:
    keys, targets = set(map(key_of, handover.headers)), {"", *targets_for(handover)}
    for key, target in chosen.items():
        if key not in keys:
            headers = listed(map(quoted, handover.headers[:MOST_LINES_NAMED]))
            yield book.LEFT_OUT.at((), f"There is no {quoted(key)} to map. The headers are {headers}.")
        elif target not in targets:
            yield book.LEFT_OUT.at(
                (), f"Only a sheet's ids name stored questions, so {quoted(key)} is no {target}."
            )


def _is_two_choices(taken: dict[str, str]) -> bool:
    targets = set(taken.values())
    return targets & {"text", "id", *OPTION_TEXTS} == {text for text, _ in OPTIONS[:2]}


def _assumed(columns: list[Column], chosen: Mapping[str, str]) -> Iterator[str]:
    undecided = [column for column in columns if key_of(column.header) not in chosen]
    for lead, is_remembered in (
        ("As was chosen before for these headers", True),
        ("Taken for what they seem", False),
    ):
        said = [
            f"{quoted(column.header)} as {column.target}"
            if column.target
            else f"{quoted(column.header)} left out"
            for column in undecided
            if column.is_remembered == is_remembered
            and (is_remembered or (column.target and not column.is_evident))
        ]
        if said:
            yield f"{lead}: {listed(said)}."
    if any(meaning_of(column.header) == "id" and not column.target for column in undecided):
        yield "The sender's own ids were left out, and new ones are proposed."


def _fill(mapped: Mapped, taken: dict[str, str], unticked: Collection[int]) -> None:
    dataset, findings = mapped.table.dataset, mapped.table.findings
    if any(finding.is_error and not finding.place for finding in findings):
        return
    loose = [header for header, target in taken.items() if target == FURTHER_OPTIONS]
    # One column of options holds them all. Of several, each holds one.
    is_one_cell = len(loose) == 1 and len(OPTION_TEXTS & set(taken.values())) == 1
    is_two_choices, separators = _is_two_choices(taken), Counter[str]()
    names = [*taken.values(), *(flattened_options([]) if loose else ())]
    dataset.headers = [ROW, "text"] if is_two_choices else [ROW]
    dataset.headers += [
        name for name in dict.fromkeys(names) if not (is_two_choices and name in OPTION_TEXTS)
    ]
    faulty = {finding.place[0] for finding in findings if finding.is_error}
    rows = _gathered(mapped.handover.rows, taken, loose[0]) if is_one_cell else mapped.handover.rows
    for number, cells in rows:
        given = {header: cell for header, cell in cells.items() if header in taken}
        if not given:
            continue
        values: dict[str, object] = {taken[h]: text_of(cell) for h, cell in given.items() if h not in loose}
        if is_two_choices:
            values["text"] = (
                " or ".join(str(values.get(text, "")).rstrip(".?") for text, _ in OPTIONS[:2]) + "?"
            )
        elif loose:
            options = [str(values[text]) for text, _ in OPTIONS if text in values]
            for cell in (given[header] for header in loose if header in given):
                found, separator = _options_in(cell, is_one_cell=is_one_cell)
                options += found
                separators[separator] += 1
            values |= flattened_options(options)
        mapped.labels[number] = str(values.get("text") or values.get("id", ""))
        if number in unticked:
            continue
        faults = list(_cell_faults(number, given, taken))
        findings += faults
        if not faults and number not in faulty:
            dataset.append([number, *(values.get(name, "") for name in dataset.headers[1:])])
    if used := [separator for separator in separators if separator]:
        mapped.assumed.append(f"The options in {quoted(loose[0])} were told apart by {listed(used)}.")
    if is_two_choices:
        mapped.assumed.append(
            "No column holds a question, so each row's two options were joined as “A or B?”."
        )


def _options_in(cell: Cell, *, is_one_cell: bool) -> tuple[list[str], str]:
    if isinstance(cell, tuple):
        return list(cell), ""
    return split_options(text_of(cell)) if is_one_cell else ([text_of(cell)], "")


def _gathered(rows: list[Row], taken: dict[str, str], options: str) -> list[Row]:
    """In a sheet with a row for each option, the rows of one question become one."""
    runs: list[list[Row]] = []
    for row in rows:
        first = runs[-1][0][1] if runs else {}
        has_options = isinstance(row[1].get(options), str) and isinstance(first.get(options), str)
        if has_options and all(
            cell == first.get(h) for h, cell in row[1].items() if h in taken and h != options
        ):
            runs[-1].append(row)
        else:
            runs.append([row])
    if sum(len(run) > 1 for run in runs) * 2 <= len(runs):
        return rows
    return [
        (run[0][0], run[0][1] | {options: tuple(text_of(cells[options]) for _, cells in run)})
        if run[1:]
        else run[0]
        for run in runs
    ]


def _cell_faults(number: int, cells: dict[str, Cell], taken: dict[str, str]) -> Iterator[Finding]:
    for header, cell in cells.items():
        if isinstance(cell, Garbled):
            yield book.CELL.at((number, taken[header]), cell.message)
        elif UNSTORABLE.search(text_of(cell)):
            yield book.CELL.at(
                (number, taken[header]), "This holds a character that cannot be stored. Retype it."
            )
