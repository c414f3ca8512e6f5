from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from closer_cms.site.command import FileCommand
from closer_cms.storage.database import prepare_database


class Command(FileCommand, createsuperuser.Command):
    help = "Make a lead whose account other leads cannot change."
    requires_migrations_checks = False

    def handle(self, *args: Any, **options: Any) -> str | None:
        prepare_database()
        return super().handle(*args, **options)
