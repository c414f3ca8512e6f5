from typing import Any

from django.contrib.auth.management.commands import changepassword

from closer_cms.site.command import FileCommand
from closer_cms.storage.database import prepare_database


class Command(FileCommand, changepassword.Command):
    help = "Set somebody's password, when no lead can sign in to do it."
    requires_migrations_checks = False

    def handle(self, *args: Any, **options: Any) -> str | None:
        prepare_database()
        return super().handle(*args, **options)
