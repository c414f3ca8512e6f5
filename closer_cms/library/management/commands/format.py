from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from closer_cms.core.canonical import to_bytes
from closer_cms.core.progress import with_progress
from closer_cms.core.writing import write_whole
from closer_cms.library.files import read_paths
from closer_cms.site.command import FileCommand


class Command(FileCommand):
    help = "Rewrite files as canonical JSON. Needs no database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--check", action="store_true", help="write nothing; fail if a file would change")

    def handle(self, *, paths: list[Path], check: bool, **options: Any) -> None:
        has_failed = False
        for reading in with_progress(read_paths(paths), "Formatting"):
            if not (reading.format and reading.source):
                self.show_findings(reading.path, reading.findings)
                has_failed |= bool(reading.errors)
            elif (canonical := to_bytes(reading.format.canonical(reading.source.data))) == reading.data:
                continue
            elif check:
                self.stdout.write(f"{reading.path}: not canonical. Run this without --check.")
                has_failed = True
            else:
                write_whole(Path(reading.path).resolve(), canonical)
                self.stdout.write(f"{reading.path}: rewritten")
        if has_failed:
            raise SystemExit(1)
