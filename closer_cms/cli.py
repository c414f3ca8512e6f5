"""The `closer-cms` program, which `manage.py` also runs."""

import os

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "closer_cms.settings")
    execute_from_command_line()
