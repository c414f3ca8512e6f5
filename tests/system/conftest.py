import os
import secrets
from urllib.parse import urlsplit

import pytest
from django.db import connection

from tests.system.installation import Installation


def url_of(database):
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=database).geturl()


@pytest.fixture
def installation(transactional_db, settings, tmp_path):
    """One that shares the test's database, sessions and secret key."""
    variables = {"CLOSER_DATA_DIR": str(tmp_path / "data"), "CLOSER_SECRET_KEY": str(settings.SECRET_KEY)}
    database = connection.settings_dict["NAME"]
    if connection.vendor == "postgresql":
        return Installation(variables | {"DATABASE_URL": url_of(database)})
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "closer.sqlite3").symlink_to(database)
    (settings.DATA_DIR / "sessions").mkdir(exist_ok=True)
    (tmp_path / "data" / "sessions").symlink_to(settings.DATA_DIR / "sessions")
    return Installation(variables)


@pytest.fixture
def new_installation(tmp_path):
    """Makes empty ones, on the kind of database that the tests run on unless told otherwise."""
    databases = []

    def on_the_server(statement):
        import psycopg  # an extra, which only a run on PostgreSQL needs

        with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as server:
            server.execute(statement)

    def make(vendor=connection.vendor):
        name = f"closer_test_{secrets.token_hex(6)}"
        made = Installation({"CLOSER_DATA_DIR": str(tmp_path / name)})
        if vendor == "sqlite":
            return made
        on_the_server(f"CREATE DATABASE {name}")
        databases.append(name)
        return made.having(DATABASE_URL=url_of(name), CLOSER_SECRET_KEY=secrets.token_urlsafe(50))

    yield make
    for name in databases:
        on_the_server(f"DROP DATABASE {name} WITH (FORCE)")
