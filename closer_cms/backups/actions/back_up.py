"""Writes a backup."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import connection
from django.db.migrations.loader import MigrationLoader

from closer_cms.backups.archive import creating, write_rows
from closer_cms.backups.tables import columns_of, tables_after
from closer_cms.core.progress import with_progress
from closer_cms.core.refusals import Refused
from closer_cms.storage.database import applied_migrations, make_data_folder

# Not `atomic`, which on SQLite would keep writers waiting.
BEGIN_READING = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}
ROWS_AT_A_TIME = 200


def back_up(path: Path) -> None:
    """The database as it is. It is not migrated first, so a backup can precede an upgrade."""
    make_data_folder()
    with one_moment():
        loader = MigrationLoader(connection)
        migrations = applied_migrations(loader)
        if not migrations:
            database = connection.settings_dict["NAME"]
            raise Refused(f"There is no library in {database}. Check CLOSER_DATA_DIR or DATABASE_URL.")
        tables = tables_after(loader, migrations)
        row_counts = {name: table._base_manager.count() for name, table in tables.items()}
        with creating(path, migrations, row_counts) as archive:
            for name, table in tables.items():
                columns = columns_of(table)
                rows = table._base_manager.order_by("pk").values_list(*columns).iterator(ROWS_AT_A_TIME)
                write_rows(archive, name, columns, with_progress(rows, name))


@contextmanager
def one_moment() -> Iterator[None]:
    """Every query sees the database as the first one did, while others go on writing."""
    with connection.cursor() as cursor:
        cursor.execute(BEGIN_READING[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
