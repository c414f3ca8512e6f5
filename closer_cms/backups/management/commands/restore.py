from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from closer_cms.backups.actions.restore import restore
from closer_cms.site.command import FileCommand


class Command(FileCommand):
    help = "Bring a backup into an empty installation, on SQLite or PostgreSQL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        restore(file)
        self.stdout.write(f"Restored {file}. People sign in with the passwords that they had then.")
