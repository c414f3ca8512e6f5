from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from closer_cms.backups.actions.back_up import back_up
from closer_cms.site.command import FileCommand


class Command(FileCommand):
    help = "Write accounts, content, history and releases to one file. Safe while serving."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        back_up(file)
        self.stdout.write(f"Backed up to {file}.")
