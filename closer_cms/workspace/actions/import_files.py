"""Imports JSON files: all of them or none."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field

from django.db import transaction

from closer_cms.accounts.roles import Actor, Role
from closer_cms.core.canonical import digest, sha256
from closer_cms.core.findings import Finding, errors
from closer_cms.core.progress import with_progress
from closer_cms.core.reading import UNREADABLE
from closer_cms.core.refusals import Refused, Stale
from closer_cms.core.sources import HEADER, QUESTION, Parts, Source
from closer_cms.core.values import counted, listed
from closer_cms.events.record import record
from closer_cms.library.actions.edit import editing, repairing
from closer_cms.library.draft import Draft, Edit
from closer_cms.library.files import Reading
from closer_cms.library.format import Format
from closer_cms.library.models import Document, Item, Shelf
from closer_cms.releases.actions.import_as_shipped import take_as_shipped
from closer_cms.releases.in_app import InApp
from closer_cms.review.state import Review
from closer_cms.storage.lock import library_lock


@dataclass(frozen=True)
class Options:
    repair: bool = False
    shipped: bool = False
    overwrite: bool = False
    keep_name: bool = False
    """With `shipped`: go on shipping under each file's own name, where the format allows it."""


@dataclass
class FileReport:
    """What importing one file does, or why it cannot."""

    path: str
    findings: list[Finding]
    refusals: list[str] = field(default_factory=list)
    document: Document | None = None
    stored_version: int = 0
    added: list[Item] = field(default_factory=list)
    changed: list[Edit] = field(default_factory=list)
    unchanged: int = 0
    is_reordered: bool = False
    notes: list[str] = field(default_factory=list)
    """What the person should know before confirming."""

    can_keep_name: bool = False
    lapsing: list[Item] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    """The names of what it would overwrite that no release has yet."""

    @property
    def summary(self) -> str:
        if self.refusals or not self.document:
            return "Refused." if self.refusals else "Nothing to import by itself."
        noun = self.document.format.noun
        if not self.stored_version:
            return f"New {noun} “{self.document}” with {counted(len(self.added), 'question')}."
        leaving = Counter(edit.item.shelf for edit in self.changed if not edit.item.is_live)
        returning = sum(edit.comes_into_use for edit in self.changed)
        edited = len(self.changed) - leaving.total() - returning
        moves = {
            "brought back": returning,
            "benched": leaving[Shelf.BENCH],
            "deleted": leaving[Shelf.REMOVED],
        }
        counts = f"{len(self.added)} new, {edited} changed, {self.unchanged} unchanged"
        counts += "".join(f", {count} {move}" for move, count in moves.items() if count)
        return f"The {noun} “{self.document}”: {counts}{', in a new order' * self.is_reordered}."


@dataclass(frozen=True)
class Report:
    files: list[FileReport]
    stamp: str
    """Of all that shaped it: the files, the options and the stored documents."""

    @property
    def is_refused(self) -> bool:
        return any(file.refusals for file in self.files)

    @property
    def conflicts(self) -> list[str]:
        return [name for file in self.files for name in file.conflicts]


class ImportRefused(Refused):
    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message)
        self.report = report


def preview_import(actor: Actor, readings: list[Reading], options: Options) -> Report:
    """The real import, rolled back, so that the two cannot differ."""
    with library_lock():
        report = _import_all(actor, readings, options)
        transaction.set_rollback(True)
    return report


def import_files(actor: Actor, readings: list[Reading], options: Options, stamp: str | None = None) -> Report:
    """With a preview's stamp, everything must still be as it was for that preview."""
    with library_lock():
        report = _import_all(actor, readings, options)
        if report.is_refused:
            raise ImportRefused("Nothing was imported.", report)
        if stamp not in (None, report.stamp):
            raise Stale("Something changed after the preview, so nothing was imported. Check this new one.")
        if report.conflicts and not options.overwrite:
            edits = counted(len(report.conflicts), "unreleased edit")
            raise ImportRefused(f"Nothing was imported: this would overwrite {edits}.", report)
    return report


def _import_all(actor: Actor, readings: list[Reading], options: Options) -> Report:
    actor.require(Role.EDITOR, "import")
    if options.shipped:
        actor.require(Role.LEAD, "import as shipped")
    files: list[FileReport] = []
    for reading in with_progress(readings, "Importing"):
        file = FileReport(reading.path, list(reading.findings))
        try:
            if reading.errors:
                raise Refused("The file cannot be imported as it is.")
            if reading.format and reading.source:
                _import_one(actor, reading.format, reading.source, options, file, files)
        except Refused as refusal:
            shown = {finding.message for finding in file.findings}
            file.refusals = [reason for reason in refusal.reasons if reason not in shown] or [
                "See its errors."
            ]
        files.append(file)
    sums, versions = [sha256(reading.data) for reading in readings], [file.stored_version for file in files]
    return Report(files, digest([sums, options.repair, options.shipped, options.keep_name, versions]))


def _import_one(
    actor: Actor,
    format: Format,
    source: Source,
    options: Options,
    file: FileReport,
    earlier: list[FileReport],
) -> None:
    try:
        parts = format.take_apart(source)
    except Refused:
        file.findings += format.check_file(source)
        raise
    if parts is None:
        file.findings += format.check_file(source)
        _insist_on_validity(file.findings, options)
        return

    key = format.summarise(HEADER, parts.header).key
    stored = Document.objects.filter(format_name=format.name, key=key, is_deleted=False).first()
    if twin := next((other for other in earlier if stored and other.document == stored), None):
        raise Refused(f"{twin.path} holds the same {format.noun}, “{key}”. Import one of the two.")
    header = format.merge(HEADER, stored.read_header().content if stored else None, parts.header)
    if options.shipped and options.keep_name:
        header = format.keeping_name(header, source.name) or header
    file.findings += format.check_import(source, header, complete=options.shipped)
    _insist_on_validity(file.findings, options)
    if stored and options.shipped:
        raise Refused(
            f"“{stored}” is in the library already. Import the file without “as shipped”, "
            f"or, if no release has held that {format.noun}, delete it first."
        )

    action, how = (repairing, " to repair") if options.repair else (editing, "")
    summary = f"Imported {source.name}{' as shipped' * options.shipped}{how}"
    file.stored_version = stored.version if stored else 0
    with action(actor, stored or Document(format_name=format.name), summary) as draft:
        has_unreleased_order = stored is not None and _has_unreleased_order(draft)
        if stored:
            draft.update(draft.header, header)
        else:
            draft.add(header, kind=HEADER)
        _merge_items(format, draft, parts)
        _describe(draft, file)
        if has_unreleased_order and draft.moves_stored_items:
            file.conflicts.append("The order of the questions")
    if options.shipped:
        take_as_shipped(actor, draft)
        _note_name(format, draft, source.name, file)
    record(actor, "file.imported", document=draft.document, shipped=options.shipped, repair=options.repair)
    file.document = draft.document


def _insist_on_validity(findings: list[Finding], options: Options) -> None:
    found = errors(findings)
    if any(finding.rule == UNREADABLE.id for finding in found):
        raise Refused("The file cannot be imported as it is.")
    if found and not options.repair:
        raise Refused(f"The file has {counted(len(found), 'error')}. Mend it, or import it to repair.")


def _merge_items(format: Format, draft: Draft, parts: Parts) -> None:
    """Match by id, preferring an item in use, and bring the file's order along."""
    stored: dict[tuple[str, str], deque[Item]] = defaultdict(deque)
    for item in sorted(draft.items[1:], key=lambda item: (not item.is_live, not item.has_shipped)):
        stored[item.kind, item.key].append(item)
    in_order = []
    for kind, content in parts.items:
        if matches := stored[kind, format.summarise(kind, content).key]:
            item = matches.popleft()
            draft.update(item, format.merge(kind, item.content, content), shelf=Shelf.LIVE)
        else:
            item = draft.add(format.merge(kind, None, content), kind=kind)
        in_order.append(item)
    for unmatched in stored.values():
        for item in unmatched:
            if item.is_live and item.kind in parts.kinds:
                draft.update(item, shelf=format.dropped_shelf)
    for kind in {item.kind for item in in_order}:
        draft.reorder([item for item in in_order if item.kind == kind])


def _describe(draft: Draft, file: FileReport) -> None:
    edits = draft.edits
    file.added = [edit.item for edit in edits if not edit.before and edit.item.kind == QUESTION]
    file.changed = [edit for edit in edits if edit.before]
    file.unchanged = len(draft.live) - sum(edit.item.is_live and not edit.item.is_header for edit in edits)
    file.is_reordered = draft.moves_stored_items
    file.conflicts = [edit.item.name for edit in file.changed if edit.overwrites_unreleased]
    file.lapsing = lapsing(draft)


def lapsing(draft: Draft) -> list[Item]:
    """The cleared items whose words an open draft changes."""
    changed = [edit.item for edit in draft.edits if edit.before]
    review, hash_of = Review.of(changed), draft.format.hash_of
    return [i for i in changed if review.is_cleared(i) and hash_of(i.kind, i.content) != i.words_hash]


def _has_unreleased_order(draft: Draft) -> bool:
    in_app = InApp(draft)
    return not in_app.items or bool(in_app.moved)


def _note_name(format: Format, draft: Draft, name: str, file: FileReport) -> None:
    """The app knows the file by the name that it has."""
    names = list(format.files(draft))
    if name not in names:
        file.notes.append(f"It will ship as {listed(names)}, not as {name}.")
        file.can_keep_name = format.keeping_name(draft.header.content, name) is not None
