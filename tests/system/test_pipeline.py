"""The pipeline step of docs/releasing.md, run as it is printed, against a real server."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from closer_cms.releases.actions.tokens import make_token, revoke_token
from closer_cms.releases.models import Token
from tests.packs.made_up import pack
from tests.support import import_json, release_all
from tests.system.installation import CHECKOUT

STEP = re.search(r"```sh\n(.+?)```", (CHECKOUT / "docs/releasing.md").read_text("utf-8"), re.DOTALL)[1]


@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("sh")), reason="needs curl and sh")
def test_a_token_fetches_a_release_that_validates_until_it_is_revoked(installation, lead, tmp_path):
    import_json(lead, pack(), shipped=True)
    files, secret = release_all(lead).read_files(), make_token(lead, "CI")
    with installation.serving() as server:

        def run_with(token):
            path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
            variables = {
                "PATH": path,
                "CLOSER_URL": f"http://{server.host}:{server.port}",
                "CLOSER_TOKEN": token,
            }
            return subprocess.run(
                ["sh", "-c", STEP], cwd=tmp_path, env=variables, capture_output=True, text=True
            )

        fetched, anonymous = run_with(secret), run_with("")
        revoke_token(lead, Token.objects.get())
        revoked = run_with(secret)
    assert (fetched.returncode, "2 files checked: 0 errors" in fetched.stdout) == (0, True)
    assert {path: (tmp_path / "content" / path).read_bytes() for path in files} == files
    assert [(run.returncode, "401" in run.stderr) for run in (anonymous, revoked)] == [(22, True)] * 2
