"""Past a limit, the refusal names it, and comes within a gigabyte of memory."""

import json
import sys

import pytest

from closer_cms.core import limits
from tests.scene import sample

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")


def within_a_gigabyte():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


def filled_with(member):
    """As many as fit into a file."""
    return "[" + ",".join([member] * (limits.FILE_BYTES // (len(member) + 1) - 1)) + "]"


def pack_of(questions):
    return json.dumps(sample("packs", "date_night.json") | {"questions": questions})


def questionnaire_of(count, **changes):
    whole = sample("questionnaires.cuddler", "plan-a-date.process.json")
    return json.dumps(whole | {"questions": [whole["questions"][0] | changes] * count})


PAST_A_LIMIT = {
    "bytes": (lambda: " " * (limits.FILE_BYTES + 1), "larger than 20 MB"),
    "depth": (lambda: "[" * 65 + "]" * 65, "more than 64 levels"),
    "depth beyond the parser's": (lambda: "[" * 1_000_000, "more than 64 levels"),
    "digits": (lambda: "9" * limits.FILE_BYTES, "thousands of digits"),
    "values": (lambda: filled_with("[[[[[[[[]]]]]]]]"), "more than 1,500,000 values"),
    "members": (lambda: questionnaire_of(1, options=[{}] * 700_000), "more than 50,000 members"),
    "faults in reading": (lambda: json.dumps([[float("nan")] * 1_000] * 1_000), "100,000 findings"),
    "faults in a pack": (
        lambda: pack_of([{"type": "single_choice", "options": [{}] * 35}] * 20_000),
        "100,000 findings",
    ),
    "faults in a questionnaire": (lambda: questionnaire_of(1_000, options=[{}] * 660), "100,000 findings"),
    "faults in a decision set": (
        lambda: json.dumps({f"q{n}": {"type": "score", "criteria": [None] * 700} for n in range(2_000)}),
        "100,000 findings",
    ),
    "values in a question": (
        lambda: questionnaire_of(1, conversation=[{"messages": [{}] * 700}] * 1_000),
        "more than 100,000 values",
    ),
    "questions in a pack": (lambda: pack_of([{}] * 20_001), "at most 20,000 questions"),
    "questions in a questionnaire": (lambda: questionnaire_of(2_001), "the limit is 2,000"),
    "routing rules": (lambda: questionnaire_of(1, routing={"rules": [{}] * 101}), "the limit is 100"),
    "questions in a decision set": (
        lambda: json.dumps({f"q{n}": {"type": "noul", "instructions": "So?"} for n in range(2_001)}),
        "at most 2,000 questions",
    ),
}


@pytest.mark.parametrize("command", ["validate", "import_content --repair"])
def test_each_limit_is_named(installation, tmp_path, command):
    for number, (write, _) in enumerate(PAST_A_LIMIT.values()):
        (tmp_path / f"file{number}.json").write_text(write())

    run = installation.run(*command.split(), *tmp_path.glob("*.json"), preexec_fn=within_a_gigabyte)

    assert (run.returncode, "Traceback" in run.stderr) == (1, False), run.stderr
    for number, (name, (_, limit)) in enumerate(PAST_A_LIMIT.items()):
        assert any(f"file{number}.json" in line and limit in line for line in run.stdout.splitlines()), name
