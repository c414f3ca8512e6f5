import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from closer_cms.core.canonical import to_bytes
from tests.packs.made_up import pack


@pytest.fixture
def program(new_installation):
    return new_installation("sqlite")


def test_help_leads_with_the_products_commands_and_makes_no_data_folder(program):
    listed = [line.split()[0] for line in program.must("--help").splitlines() if line.startswith("  ")]

    assert listed[0] == "serve"
    assert {"validate", "import_content", "release", "backup"} < set(listed)
    assert "flush" not in listed
    assert not Path(program.variables["CLOSER_DATA_DIR"]).exists()


def test_validating_minds_no_database_and_makes_no_data_folder(program):
    out = program.having(DATABASE_URL="mysql://localhost/app").must(
        "validate", "packs/samples/date_night.json"
    )

    assert "1 file checked: 0 errors" in out
    assert not Path(program.variables["CLOSER_DATA_DIR"]).exists()


def test_the_version_is_the_products(program):
    assert program.must("--version") == version("closer-cms") + "\n"


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["valdate"], "Did you mean validate?"),
        (["serve", "--port", "70000"], "up to 65535"),
        (["serve", "--dem"], "Spell out --demo"),
        (["backup"], "required: FILE"),
    ],
)
def test_a_wrong_call_ends_with_status_2(program, arguments, advice):
    run = program.run(*arguments)

    assert (run.returncode, advice in run.stderr) == (2, True)


def test_an_argument_that_is_not_text_is_named(cli, db):
    run = cli("release", "v1", "--by", "caf\udce9")

    assert (run.status, "'caf\\udce9' cannot be written as utf-8" in run.err) == (1, True)


def test_a_superuser_can_be_made_before_anything_else(program):
    with_password = program.having(DJANGO_SUPERUSER_PASSWORD="a long test password")

    out = with_password.must(
        "createsuperuser", "--no-input", "--username", "root", "--email", "a@example.com"
    )

    assert out == "Superuser created successfully.\n"


def test_a_finding_that_quotes_an_emoji_is_printed_in_a_windows_code_page(tmp_path):
    data = pack()
    data["questions"][0]["depth"] = "très 🍕"
    (tmp_path / "pack.json").write_bytes(to_bytes(data))
    command = [sys.executable, "manage.py", "validate", tmp_path / "pack.json"]

    run = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)

    assert (run.returncode, run.stderr) == (1, b"")
    assert "“très \\ud83c\\udf55” is not a depth" in run.stdout.decode("cp1252")
