"""Imports a sheet into a pack: all of its rows or none."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256

from django.db import transaction

from closer_cms.accounts.roles import Actor, Role
from closer_cms.core.canonical import JsonObject, compact
from closer_cms.core.findings import Finding
from closer_cms.core.reading import UNREADABLE
from closer_cms.core.refusals import NotAllowed, Refused, Stale
from closer_cms.core.sources import HEADER
from closer_cms.core.values import counted, quoted
from closer_cms.library.actions.edit import editing, repairing
from closer_cms.library.draft import Draft
from closer_cms.library.models import Document, Item, Shelf
from closer_cms.storage.lock import library_lock
from closer_cms.workspace.actions.import_files import lapsing
from packs.actions.naming import Namer
from packs.format import FORMAT
from packs.rules.header import stored_header
from packs.rules.plan import Plan
from packs.sheets import book
from packs.sheets.columns import with_changes
from packs.sheets.report import SheetReport
from packs.sheets.resource import COLUMNS, QuestionResource, QuestionRow
from packs.sheets.table import Table, read_table


@dataclass(frozen=True)
class NewPack:
    id: str
    title: str
    access: str = "mixed"

    @classmethod
    def named(cls, key: str) -> "NewPack":
        return cls(key, key.replace("_", " ").replace("-", " ").title())


@dataclass(frozen=True)
class SheetImport:
    name: str
    data: bytes
    pack: Document | NewPack
    to_bench: bool = False
    repair: bool = False
    overwrite: bool = False

    @property
    def fingerprint(self) -> str:
        """Of all that shapes a preview, besides the stored pack."""
        return sha256(repr((self.pack, self.to_bench, self.repair)).encode() + self.data).hexdigest()


class SheetRefused(Refused):
    def __init__(self, message: str, report: SheetReport) -> None:
        super().__init__(message)
        self.report = report


def preview_sheet(actor: Actor, sheet: SheetImport) -> SheetReport:
    """The real import, rolled back, so that the two cannot differ."""
    try:
        table = _read(actor, sheet)
    except SheetRefused as refusal:
        return refusal.report
    with library_lock():
        report = _import(actor, sheet, table)
        transaction.set_rollback(True)
    return report


def import_sheet(actor: Actor, sheet: SheetImport, stamp: str | None = None) -> SheetReport:
    """With a preview's stamp, the pack must still be as that preview found it."""
    table = _read(actor, sheet)
    with library_lock():
        report = _import(actor, sheet, table)
        if report.is_refused:
            raise SheetRefused("Nothing was imported.", report)
        if stamp not in (None, report.stamp):
            raise Stale(
                "The pack changed after the preview, so nothing was imported. Check this new preview."
            )
        if report.conflicts and not sheet.overwrite:
            edits = counted(len(report.conflicts), "unreleased edit")
            raise SheetRefused(f"Nothing was imported: this would overwrite {edits}.", report)
    return report


def _read(actor: Actor, sheet: SheetImport) -> Table:
    actor.require(Role.EDITOR, "import")
    try:
        return read_table(sheet.data, COLUMNS, main="text")
    except Refused as refusal:
        raise SheetRefused("Nothing was imported.", SheetReport(refusal.findings)) from refusal


def _import(actor: Actor, sheet: SheetImport, table: Table) -> SheetReport:
    report, pack = SheetReport(list(table.findings)), sheet.pack
    action, how = (repairing, " to repair") if sheet.repair else (editing, "")
    document = pack if isinstance(pack, Document) else Document(format_name=FORMAT.name)
    try:
        with action(actor, document, f"Imported {sheet.name}{how}") as draft:
            if isinstance(pack, NewPack):
                header = stored_header(
                    {"id": pack.id, "title": pack.title}, Plan.standard(pack.id, pack.access)
                )
                draft.add(header, kind=HEADER)
            report.draft, report.stamp = draft, str(draft.document.version)
            _apply(draft, table, report, sheet.to_bench)
    except NotAllowed:
        raise
    except Refused as refusal:
        report.findings += map(report.placed, refusal.findings or [UNREADABLE.at((), refusal.message)])
    return report


def _apply(draft: Draft, table: Table, report: SheetReport, to_bench: bool) -> None:
    rows, misread = QuestionResource(draft).read(table.dataset)
    report.findings += misread
    namer, given = Namer(draft), set(table.dataset.headers)
    blank = {"sex": "neutral", "tags": list(namer.plan.tags)}
    placed: list[tuple[QuestionRow, Item]] = []
    for row in _once_each(rows, report.findings):
        content = with_changes(row.item.content if row.item else blank, row.changes, given)
        if not row.item:
            shelf = Shelf.BENCH if to_bench or "access" not in content else Shelf.LIVE
            placed.append((row, draft.add(content, shelf=shelf)))
            continue
        objection = _objection(row, row.item, content)
        report.findings += filter(None, [objection])
        if not (objection and objection.is_error):
            placed.append((row, row.item))
    # Ids are proposed last, so that none is one that a later row brings along.
    for row, item in placed:
        if not row.item:
            draft.update(item, namer.named(item.content))
        elif row.changes and not row.is_stale:
            draft.update(item, namer.named(with_changes(item.content, row.changes, given), item))
    _describe(draft, placed, report)


def _once_each(rows: list[QuestionRow], findings: list[Finding]) -> Iterator[QuestionRow]:
    first_rows: dict[Item | str, int] = {}
    for row in rows:
        subject = row.item or row.key
        first = first_rows.setdefault(subject, row.number) if subject else row.number
        if first == row.number:
            yield row
        else:
            message = f"Rows {first} and {row.number} both have the id {quoted(row.key)}. "
            findings.append(
                book.ID.at((row.number, "id"), message + "Delete one, or clear its id to make it new.")
            )


def _objection(row: QuestionRow, item: Item, content: JsonObject) -> Finding | None:
    """Why a row cannot apply to its stored question, or is passed over."""
    if row.is_stale and not row.changes:
        message = f"{item.name} has changed since this sheet was exported. The row is unedited, so that change stays."
        return book.STALE.at((row.number,), message).as_warning()
    if item.is_removed and (row.changes or not row.stamp):
        message = f"{item.name} was deleted or retired. Restore it from its history, or clear the id to make it new."
        return book.ID.at((row.number, "id"), message)
    if row.is_stale and not _says_the_same(item, content):
        return book.STALE.at(
            (row.number,),
            f"{item.name} has changed since this sheet was exported, and now reads {quoted(item.label, 90)}. "
            "Export it again and redo your edit there, or delete this row.",
        )
    return None


def _says_the_same(item: Item, content: JsonObject) -> bool:
    return compact(FORMAT.tidy(item.kind, content)) == compact(item.content)


def _describe(draft: Draft, placed: list[tuple[QuestionRow, Item]], report: SheetReport) -> None:
    edits = {id(edit.item): edit for edit in draft.edits}
    for row, item in placed:
        report.row_numbers[id(item)] = row.number
        if edit := edits.get(id(item)):
            report.edits.append((row.number, edit))
            # A current stamp shows that the row's author saw the edit.
            if edit.before and not row.stamp and edit.overwrites_unreleased:
                report.conflicts.append(edit)
        else:
            report.unchanged.append((row.number, item))
    report.lapsing = lapsing(draft)
