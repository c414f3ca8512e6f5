from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.db import transaction

from closer_cms.accounts.roles import Actor
from closer_cms.core.progress import working
from closer_cms.core.reading import read_bytes
from closer_cms.library.files import read_paths
from closer_cms.library.models import Document
from closer_cms.site.command import WRONG_CALL, LibraryCommand, actor_named, add_by_argument
from closer_cms.storage.lock import library_lock
from closer_cms.workspace.actions.import_files import (
    ImportRefused,
    Options,
    Report,
    import_files,
    preview_import,
)
from packs.actions.import_sheet import NewPack, SheetImport, SheetRefused, import_sheet
from packs.models import FORMAT_NAME
from packs.sheets.book import place_of
from packs.sheets.report import SheetReport
from packs.sheets.table import SUFFIXES

SHEET_SUFFIXES = {*SUFFIXES, ".xls"} - {".txt"}  # a .txt file may as well hold JSON
NEEDS_OVERWRITE = "Nothing was imported. Add --overwrite to replace those edits."


class Command(LibraryCommand):
    help = "Import JSON files, a release folder, or sheets into a pack. All or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        target = parser.add_mutually_exclusive_group()
        target.add_argument("--pack", metavar="ID", help="the pack that a sheet goes into")
        target.add_argument("--new-pack", metavar="ID", help="make a pack of this id from a sheet")
        parser.add_argument("--dry-run", action="store_true", help="say what would happen, and write nothing")
        parser.add_argument("--repair", action="store_true", help="take a file in as a draft, faults and all")
        parser.add_argument("--shipped", action="store_true", help="the app ships these files already")
        parser.add_argument("--overwrite", action="store_true", help="overwrite edits that are not released")
        add_by_argument(parser)

    def run(self, **options: Any) -> None:
        actor = actor_named(options["by"])
        choices = Options(options["repair"], options["shipped"], options["overwrite"])
        paths, dry_run = options["paths"], options["dry_run"]
        if pack := _pack_named(options["pack"], options["new_pack"]):
            _check_sheet_call(paths, choices)
            self.import_sheets(actor, paths, pack, choices, dry_run=dry_run)
        elif sheet := next((path for path in paths if path.suffix.lower() in SHEET_SUFFIXES), None):
            raise _wrong_call(f"{sheet} is a sheet. Say where it goes, with --pack ID or --new-pack ID.")
        else:
            self.import_json(actor, paths, choices, dry_run=dry_run)
        self.stdout.write("Dry run: nothing was written." if dry_run else "Imported.")

    def import_sheets(
        self, actor: Actor, paths: list[Path], pack: Document | NewPack, choices: Options, *, dry_run: bool
    ) -> None:
        reports: list[SheetReport] = []
        try:
            with working("Importing"), library_lock():
                for path in paths:
                    sheet = SheetImport(
                        path.name, read_bytes(path), pack, repair=choices.repair, overwrite=choices.overwrite
                    )
                    reports.append(report := import_sheet(actor, sheet))
                    assert report.draft
                    pack = report.draft.document
                transaction.set_rollback(dry_run)
        except SheetRefused as refusal:
            self.show_sheet(path, refusal.report)
            raise CommandError(
                "Nothing was imported." if refusal.report.is_refused else NEEDS_OVERWRITE
            ) from refusal
        for path, report in zip(paths, reports, strict=True):
            self.show_sheet(path, report)

    def show_sheet(self, path: Path, report: SheetReport) -> None:
        with working("Looking for hints"):
            findings = report.with_warnings()
        for finding in findings:
            place = ": ".join(filter(None, [str(path), place_of(finding)]))
            self.stdout.write(f"{place}: {finding.severity} {finding.rule}: {finding.message}")
        self.stdout.write(f"{path}: {'Refused.' if report.is_refused else report.summary}")
        self.show_conflicts(edit.item.name for edit in report.conflicts)

    def import_json(self, actor: Actor, paths: list[Path], choices: Options, *, dry_run: bool) -> None:
        try:
            report = (preview_import if dry_run else import_files)(actor, read_paths(paths), choices)
        except ImportRefused as refusal:
            report = refusal.report
        self.show(report)
        if report.is_refused:
            raise CommandError("Nothing was imported.")
        if report.conflicts and not choices.overwrite:
            raise CommandError(NEEDS_OVERWRITE)

    def show(self, report: Report) -> None:
        for file in report.files:
            self.show_findings(file.path, file.findings)
            if file.document or file.refusals:
                self.stdout.write(f"{file.path}: {file.summary}")
            for reason in file.refusals:
                self.stdout.write(f"  {reason}")
            self.show_conflicts(file.conflicts)

    def show_conflicts(self, names: Iterable[str]) -> None:
        for name in names:
            self.stdout.write(f"  Overwrites an unreleased edit: {name}")


def _pack_named(key: str | None, new_key: str | None) -> Document | NewPack | None:
    if key is None:
        return None if new_key is None else NewPack.named(new_key)
    if pack := Document.objects.filter(format_name=FORMAT_NAME, key=key, is_deleted=False).first():
        return pack
    raise _wrong_call(f"No pack has the id “{key}”. Check --pack, or start one with --new-pack.")


def _check_sheet_call(paths: list[Path], choices: Options) -> None:
    if other := next(
        (path for path in paths if path.suffix.lower() in (".json", ".zip") or path.is_dir()), None
    ):
        raise _wrong_call(f"--pack and --new-pack are for sheets. Import {other} without them.")
    if choices.shipped:
        raise _wrong_call("--shipped is for the JSON that an app ships, not for a sheet. Leave it out.")


def _wrong_call(message: str) -> CommandError:
    return CommandError(message, returncode=WRONG_CALL)
