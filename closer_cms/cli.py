"""The `closer-cms` program, which `manage.py` also runs."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "closer_cms.settings")
    if sys.argv[1:2] == ["serve"] and "--demo" in sys.argv:
        os.environ["CLOSER_DEMO"] = "true"  # the settings choose the database before any command is parsed
    execute_from_command_line()
