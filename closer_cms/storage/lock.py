from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

ADVISORY_LOCK = 0xC105E2


@contextmanager
def library_lock() -> Iterator[None]:
    """A transaction in which nobody else writes.

    One lock for the whole library, not one for each document, because rules reach across documents: ids
    and file names are unique everywhere, and a release reads them all. SQLite's IMMEDIATE transactions
    are that lock already. Readers never wait.
    """
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [ADVISORY_LOCK])
        yield
