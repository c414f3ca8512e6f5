"""CSV and TSV, as Excel and the clipboard write and read them."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import islice

import clevercsv
from import_export.formats import base_formats
from tablib import Dataset

from closer_cms.core.reading import unreadable
from packs.sheets.cells import (
    LAST_ROW,
    LINES_ABOVE_HEADER,
    MOST_COLUMNS,
    Garbled,
    Line,
    folded,
    tidy,
    too_many_rows,
    turned_into,
)

DELIMITERS = ",;\t|"
LONGEST_HEADER = 2_000

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
MADE_A_DATE = re.compile(rf"\d\d?-{_MONTH}(-\d\d)?|{_MONTH}-\d\d", re.IGNORECASE)
MADE_AN_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!|NUM!|NULL!|ERROR!|N/A)")

# What a spreadsheet would run as a formula, or respell as a number or a date, unless an apostrophe leads.
AT_RISK = re.compile(
    r"[\s']*+("
    r"[=+\-@].*|true|false"
    r"|(?![1-9]\d{0,10}$|0$)[$€£(.]?\d[\d\s.,:/%)e+-]*+([ap]m)?"
    rf"|{MADE_A_DATE.pattern}|{MADE_AN_ERROR.pattern}"
    r")",
    re.IGNORECASE | re.DOTALL,
)


def guarded(text: str) -> str:
    return f"'{text}" if AT_RISK.fullmatch(text.strip()) else text


class Csv(base_formats.CSV):
    def export_data(self, dataset: Dataset) -> bytes:
        rows = ([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in dataset)
        # Without a byte-order mark, Excel reads the file in the computer's old code page.
        return super().export_data(Dataset(*rows, headers=dataset.headers)).encode("utf-8-sig")


def read_lines(text: str, columns: Collection[str]) -> Iterator[Line]:
    """`columns` are the folded names by which to know the header."""
    delimiter = _delimiter(text, columns)
    quote = None if delimiter == "\t" and _has_bare_quotes(text) else '"'
    rows = csv.reader(_stream(text), delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, row in enumerate(rows, 1):
            if number > LAST_ROW:
                raise too_many_rows()
            if len(row) > MOST_COLUMNS:
                raise unreadable(f"Row {number} has more than {MOST_COLUMNS:,} cells, which is the limit.")
            if line := {index: _cell(typed) for index, cell in enumerate(row) if (typed := tidy(cell))}:
                yield number, line
    except csv.Error as error:
        raise unreadable(
            f"Row {number + 1} cannot be read: a quotation mark is out of place or never closed, or a cell has "
            f"more than {csv.field_size_limit():,} characters. Mend it there, or save the sheet as XLSX."
        ) from error


def _stream(text: str) -> io.StringIO:
    return io.StringIO(text, newline="")


def _delimiter(text: str, columns: Collection[str]) -> str:
    """Judged by the header alone: in prose, commas and apostrophes pass for delimiters and quotes."""
    filled = (line[:LONGEST_HEADER].strip("\r\n") for line in islice(_stream(text), LAST_ROW) if line.strip())
    header = max(
        islice(filled, LINES_ABOVE_HEADER + 1),
        key=lambda line: len({folded(name) for name in re.split(f"[{DELIMITERS}]", line)} & set(columns)),
        default="",
    )
    # CleverCSV fails on a NUL.
    dialect = (
        clevercsv.Detector().detect(header.replace("\0", " "), delimiters=DELIMITERS) if header else None
    )
    return dialect.delimiter if dialect and dialect.delimiter else "\t"  # one column: its commas are text


def _has_bare_quotes(text: str) -> bool:
    """The clipboard quotes a cell only for a tab or a line break in it, so “"Home" is?” arrives as it is."""
    try:
        for _ in csv.reader(_stream(text) if '"' in text else (), delimiter="\t", strict=True):
            pass
    except csv.Error:
        return len({line.count("\t") for line in _stream(text) if not line.isspace()}) == 1
    return False


def _cell(text: str) -> str | Garbled:
    if MADE_A_DATE.fullmatch(text):
        return turned_into("a date", text)
    if MADE_AN_ERROR.fullmatch(text):
        return turned_into("an error", text)
    return unguarded(text)


def unguarded(text: str) -> str:
    return text[1:].strip() if text.startswith("'") and AT_RISK.fullmatch(text) else text
