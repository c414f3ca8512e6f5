"""`closer-cms format`: rewrites files as canonical JSON."""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from closer_cms.core.canonical import to_bytes
from closer_cms.core.findings import Finding
from closer_cms.core.progress import with_progress
from closer_cms.core.reading import GUESSED_ENCODING, read_text
from closer_cms.core.writing import write_whole
from closer_cms.library.files import Reading, read_paths
from closer_cms.site.command import FileCommand

MIXED_ENCODINGS = (
    "It is partly UTF-8 and partly not, so rewriting it would garble its text. "
    "Open it as UTF-8, retype the characters that show as unknown, and save it."
)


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
            elif would_garble(reading):
                self.stdout.write(f"{reading.path}: left alone. {MIXED_ENCODINGS}")
                has_failed = True
            elif check:
                self.stdout.write(f"{reading.path}: not canonical. Run this without --check.")
                has_failed = True
            else:
                write_whole(Path(reading.path).resolve(), canonical)
                self.show_findings(reading.path, guesses(reading))
                self.stdout.write(f"{reading.path}: rewritten")
        if has_failed:
            raise SystemExit(1)


def guesses(reading: Reading) -> list[Finding]:
    return [finding for finding in reading.findings if finding.rule == GUESSED_ENCODING.id]


def would_garble(reading: Reading) -> bool:
    """Whether UTF-8 was taken for a code page because of a few stray bytes."""
    if not guesses(reading):
        return False
    from ftfy.badness import is_bad  # slow to import

    # `is_bad` knows the garbling of Western code pages only.
    as_utf8 = [character for character in reading.data.decode(errors="replace") if not character.isascii()]
    return is_bad(read_text(reading.data).text) or as_utf8.count("\ufffd") * 2 <= len(as_utf8)
