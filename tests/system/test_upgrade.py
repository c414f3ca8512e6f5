"""What each published version stored still works. store_version.py adds a version."""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection

from tests.system.installation import Installation, files_in
from tests.system.store_version import VERSIONS

ADVICE = "A published migration was edited. Add a new one instead."


@pytest.fixture(params=sorted(VERSIONS.glob("*.zip")), ids=lambda path: path.stem)
def stored(request, tmp_path):
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path / "stored")
    return tmp_path / "stored"


def schema_of(installation):
    with closing(
        sqlite3.connect(Path(installation.variables["CLOSER_DATA_DIR"], "closer.sqlite3"))
    ) as database:
        query = (
            """SELECT t.name, c.name, c.type, c."notnull" FROM sqlite_master t, pragma_table_info(t.name) c"""
        )
        return {*database.execute(query), *database.execute("SELECT type, name FROM sqlite_master")}


def carry_on(installation, stored, tmp_path):
    """The last release is as it was, and the approval that was waiting for a release still holds."""
    installation.must("export_content", "--out", tmp_path / "again")
    assert files_in(tmp_path / "again") == files_in(stored / "release")
    assert installation.must("release", "upgraded", "--by", "lead").startswith(
        "Released upgraded: date_night\n"
    )


def test_a_stored_database_is_upgraded_in_place(stored, new_installation, tmp_path):
    if connection.vendor != "sqlite":
        pytest.skip("the stored database is SQLite's")
    upgraded, fresh = Installation({"CLOSER_DATA_DIR": str(stored)}), new_installation()
    fresh.must("migrate")

    carry_on(upgraded, stored, tmp_path)

    assert schema_of(upgraded) == schema_of(fresh), ADVICE


def test_a_stored_backup_is_restored(stored, new_installation, tmp_path):
    installation = new_installation()

    installation.must("restore", stored / "backup.zip")

    carry_on(installation, stored, tmp_path)
