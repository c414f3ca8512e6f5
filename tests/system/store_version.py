"""Stores this version's database for the upgrade test: `python -m tests.system.store_version`.

Run it once for each published version, and commit the file.
"""

import os
import sqlite3
import zipfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command

VERSIONS = Path(__file__).parent / "versions"


def store():
    from tests.scene import furnish  # needs the apps

    call_command("migrate", verbosity=0)
    furnish()
    folder = settings.DATA_DIR
    call_command("backup", folder / "backup.zip")
    call_command("export_content", "--out", folder / "release")
    with closing(sqlite3.connect(folder / "closer.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(folder / "copy.sqlite3")])
    with zipfile.ZipFile(VERSIONS / f"{version('closer-cms')}.zip", "w", zipfile.ZIP_LZMA) as stored:
        stored.write(folder / "copy.sqlite3", "closer.sqlite3")
        for path in (folder / "backup.zip", *(folder / "release").rglob("*")):
            stored.write(path, path.relative_to(folder))


if __name__ == "__main__":
    os.environ.pop("DATABASE_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    store()
