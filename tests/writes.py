"""Watching what reaches the database."""

import re
from contextlib import contextmanager

from django.db import connection, connections, transaction

from closer_cms.storage.lock import ADVISORY_LOCK

WRITE = re.compile(r'(INSERT (OR IGNORE )?INTO|UPDATE|DELETE FROM) "(?!django_session)')


@contextmanager
def undone():
    """Gives the list of what is written within, and takes it back afterwards."""
    writes = []

    def watch(execute, sql, *rest):
        if WRITE.match(sql):
            writes.append(sql)
        return execute(sql, *rest)

    with transaction.atomic(), connection.execute_wrapper(watch):
        yield writes
        transaction.set_rollback(True)


@contextmanager
def lock_held_elsewhere():
    """As by a large import in another process. The test must be transactional."""
    other = connections.create_connection("default")
    take = {
        "sqlite": "BEGIN IMMEDIATE",
        "postgresql": f"BEGIN; SELECT pg_advisory_xact_lock({ADVISORY_LOCK})",
    }
    with other.cursor() as cursor:
        cursor.execute(take[other.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
    other.close()
