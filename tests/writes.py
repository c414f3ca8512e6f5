"""Watching what reaches the database."""

import re
from contextlib import contextmanager

from django.db import connection, transaction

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
