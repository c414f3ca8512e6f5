from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from closer_cms.accounts.roles import Actor
from closer_cms.library.actions.import_files import (
    ImportRefused,
    Options,
    Report,
    import_files,
    preview_import,
)
from closer_cms.library.command import LibraryCommand, actor_named, add_by_argument
from closer_cms.library.files import read_paths


class Command(LibraryCommand):
    help = "Import JSON files or a release folder. All or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--dry-run", action="store_true", help="say what would happen, and write nothing")
        parser.add_argument("--repair", action="store_true", help="take a file in as a draft, faults and all")
        parser.add_argument("--shipped", action="store_true", help="the app ships these files already")
        parser.add_argument("--overwrite", action="store_true", help="overwrite edits that are not released")
        add_by_argument(parser)

    def run(self, **options: Any) -> None:
        actor = actor_named(options["by"])
        choices = Options(options["repair"], options["shipped"], options["overwrite"])
        self.import_json(actor, options["paths"], choices, dry_run=options["dry_run"])

    def import_json(self, actor: Actor, paths: list[Path], choices: Options, *, dry_run: bool) -> None:
        try:
            report = (preview_import if dry_run else import_files)(actor, read_paths(paths), choices)
        except ImportRefused as refusal:
            report = refusal.report
        self.show(report)
        if report.is_refused:
            raise CommandError("Nothing was imported.")
        if report.conflicts and not choices.overwrite:
            raise CommandError("Nothing was imported. Add --overwrite to replace those edits.")
        self.stdout.write("Dry run: nothing was written." if dry_run else "Imported.")

    def show(self, report: Report) -> None:
        for file in report.files:
            self.show_findings(file.path, file.findings)
            if file.document or file.refusals:
                self.stdout.write(f"{file.path}: {file.summary}")
            for reason in file.refusals:
                self.stdout.write(f"  {reason}")
            for edit in file.conflicts:
                self.stdout.write(f"  Overwrites an unreleased edit: {edit.item.name}")
