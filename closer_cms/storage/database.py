"""Creating and migrating the database, which commands do by themselves."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from closer_cms.core.refusals import Refused

ADVISORY_LOCK = 0xC105E3


def prepare_database() -> None:
    with migration_lock():
        migrate()


def migrate() -> None:
    loader = MigrationLoader(connection)
    if applied_migrations(loader) != set(loader.graph.nodes):
        call_command("migrate", interactive=False, verbosity=0)


def applied_migrations(loader: MigrationLoader) -> set[tuple[str, str]]:
    applied = {(app, name) for app, name in loader.applied_migrations if app in loader.migrated_apps}
    if not applied.issubset(loader.disk_migrations):
        raise Refused(
            "A newer Closer CMS has upgraded this database. Install that version, or restore an older backup."
        )
    return applied.intersection(loader.graph.nodes)


@contextmanager
def migration_lock() -> Iterator[None]:
    """Processes that start together take turns. No transaction can do this: each migration is its own."""
    if connection.vendor == "sqlite":
        from filelock import FileLock  # slow to import, and `validate` has no use for it

        make_data_folder()
        with FileLock(settings.DATA_DIR / "migration.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])


def make_data_folder() -> None:
    if connection.vendor == "sqlite":
        settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
