"""The program as an operator runs it: in processes of its own, with the production settings."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode

from tests.markup import Markup

CHECKOUT = Path(__file__).resolve().parents[2]
PATIENCE = 180  # seconds, after which a process or a request counts as hung


@dataclass
class Installation:
    variables: dict

    def having(self, **variables):
        return Installation(self.variables | variables)

    def start(self, *arguments, program=("-m", "manage"), **options):
        ours = ("CLOSER_", "DATABASE_URL", "DJANGO_")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        return subprocess.Popen(
            [sys.executable, *program, *map(str, arguments)],
            cwd=CHECKOUT,
            env=inherited | {"CLOSER_MEANING_MODEL": "", "PYTHONUTF8": "1"} | self.variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            **options,
        )

    def run(self, *arguments, **options):
        return finish(self.start(*arguments, **options))

    def must(self, *arguments):
        run = self.run(*arguments)
        assert run.returncode == 0, run.stderr
        return run.stdout

    @contextmanager
    def serving(self, *arguments, **options):
        process = self.start("serve", "--port", "0", *arguments, **options)
        try:
            address = re.search(r"http://([\d.]+):(\d+)/", process.stdout.readline())
            assert address, finish(process).stderr
            yield Server(process, address[1], int(address[2]))
        finally:
            process.kill()
            process.wait()


def finish(process):
    try:
        out, err = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@dataclass
class Server:
    process: subprocess.Popen
    host: str
    port: int

    def next_password(self):
        return re.search(r"with the password (\S+)", self.process.stdout.readline())[1]

    def visitor(self, client=None, **headers):
        """Anonymous, or with the session of a signed-in test client."""
        cookies = {"sessionid": client.cookies["sessionid"].value} if client else {}
        return Visitor(self, cookies, {name.replace("_", "-"): value for name, value in headers.items()})


@dataclass
class Visitor:
    server: Server
    cookies: dict
    headers: dict = field(default_factory=dict)

    def get(self, url):
        return self._send("GET", url)

    def post(self, url, values, page=None):
        """`page` is the token of a page that this visitor loaded. Without it, each post is a new press."""
        # Any token that matches its cookie is good, so the form need not have come from this server.
        token = self.cookies.setdefault("csrftoken", "t" * 32)
        body = urlencode({**values, "csrfmiddlewaretoken": page or token}, doseq=True)
        return self._send("POST", url, body, {"Content-Type": "application/x-www-form-urlencoded"})

    def form_at(self, url):
        return Markup(self.get(url).text).values_for(url)

    def sign_in(self, username, password):
        return self.post("/admin/login/", {"username": username, "password": password})

    def _send(self, method, url, body=None, headers=None):
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        connection = HTTPConnection(self.server.host, self.server.port, timeout=PATIENCE)
        try:
            connection.request(method, url, body, {"Cookie": cookie, **self.headers, **(headers or {})})
            response = connection.getresponse()
            response.text = response.read().decode()
        finally:
            connection.close()
        for line in response.headers.get_all("Set-Cookie", []):
            self.cookies |= {name: morsel.value for name, morsel in SimpleCookie(line).items()}
        return response
