import shlex
from importlib import import_module
from typing import Any

import waitress
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError, CommandParser
from django.core.wsgi import get_wsgi_application

from closer_cms.accounts.actions import generate_password, set_up_account
from closer_cms.accounts.roles import COMMAND_LINE, Actor, Role
from closer_cms.library.command import LibraryCommand
from closer_cms.library.formats import all_formats
from closer_cms.library.lock import library_lock
from closer_cms.library.models import Document


class Command(LibraryCommand):
    help = "Prepare the database, make the first account, and serve the site."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--demo", action="store_true", help="sample content, in a data folder of its own")

    def run(self, *, host: str, port: int, demo: bool, **options: Any) -> None:
        if demo and not settings.IS_DEMO:  # argparse also takes "--dem"
            raise CommandError("Spell out --demo, so that it gets a data folder of its own.", returncode=2)
        try:
            server = waitress.create_server(get_wsgi_application(), host=host, port=port, threads=8)
        except (OSError, ValueError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}. Try another --port.") from error
        sign_ins = self.set_up_demo() if demo else self.set_up_first_account()
        self.stdout.write(f"Closer CMS is at http://{host}:{port}/")
        for username, password in sign_ins.items():
            self.stdout.write(f"  Sign in as {username:<8} with the password {password}")
        if demo:
            self.stdout.write(f"For other commands: CLOSER_DATA_DIR={shlex.quote(str(settings.DATA_DIR))}")
        self.stdout.flush()
        server.run()

    def set_up_first_account(self) -> dict[str, str]:
        with library_lock():
            if User.objects.exists():
                return {}
            password = generate_password()
            set_up_account(COMMAND_LINE, "lead", password, [Role.LEAD])
            return {"lead": password}

    def set_up_demo(self) -> dict[str, str]:
        passwords = {role.lower(): generate_password() for role in Role}
        with library_lock():
            editor, reviewer, _ = (
                Actor.of(set_up_account(COMMAND_LINE, role.lower(), passwords[role.lower()], [role]))
                for role in Role
            )
            if not Document.objects.exists():
                for format in all_formats():
                    import_module(f"{format.app}.demo").install(editor, reviewer)
        return passwords
