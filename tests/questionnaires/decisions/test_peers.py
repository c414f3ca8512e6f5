"""Tools written by others agree with what this project exports."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest
from typesafe_sdk import Choice, Noul, Score

from questionnaires.decisions.rules.dmn import to_dmn
from questionnaires.decisions.rules.policy import runnable_policy
from questionnaires.decisions.rules.questions_file import canonical_questions_file
from tests.questionnaires.decisions import sets

PEERS = Path(__file__).parent / "peers"


@pytest.fixture
def node_modules():
    if not (shutil.which("node") and (PEERS / "node_modules").is_dir()):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("needs Node, and `npm ci` in tests/questionnaires/decisions/peers")
    return PEERS / "node_modules"


def test_the_typesafe_sdk_accepts_exported_questions():
    models = {"noul": Noul, "choice": Choice, "score": Score}
    written = sets.sample()[0] | {
        "bare": {"type": "noul", "instructions": ["Is it", {"really": "so?"}]},
        "aliased": {"type": "choice", "instructions": "Which?", "options": ["10", "2"]},
        "levelled": {"type": "score", "instructions": "How much?", "levels": ["low", {"means": "high"}]},
    }
    exported = [
        question for question in canonical_questions_file(written).values() if question["type"] in models
    ]

    assert len(exported) == 6
    assert [models[question["type"]](**question).model_dump() for question in exported] == exported


@pytest.mark.usefixtures("node_modules")
def test_dmn_moddle_reads_the_export_and_feelin_decides_alike():
    chance = Random(7)
    models, expected = [], []
    for questions, rules in [sets.sample(), *(sets.random_set(chance) for _ in range(40))]:
        cases = [sets.random_inputs(chance, rules) for _ in range(15)]
        if "amount" in rules["inputs"]:
            cases = [case | {"amount": chance.choice([0.5, 80, 81]), "rounds played": 4} for case in cases]
        models.append({"xml": to_dmn("set", runnable_policy(questions, rules)).decode(), "cases": cases})
        decided = [sets.outcomes(sets.decide(questions, rules, case)) for case in cases]
        expected.append({"problems": [], "outcomes": decided})

    peers = subprocess.run(
        ["node", PEERS / "read.mjs"], input=json.dumps(models), capture_output=True, encoding="utf-8"
    )

    assert peers.stderr == ""
    assert json.loads(peers.stdout) == expected


@pytest.mark.skipif(not shutil.which("xmllint"), reason="needs xmllint")
def test_the_export_is_valid_against_the_dmn_schema(node_modules, tmp_path):
    chance = Random(7)
    for number, written in enumerate([sets.sample(), *(sets.random_set(chance) for _ in range(20))]):
        (tmp_path / f"{number}.dmn").write_bytes(to_dmn("a set", runnable_policy(*written)))
    schema = node_modules / "dmn-moddle/resources/dmn/xsd/DMN13.xsd"

    lint = subprocess.run(
        ["xmllint", "--noout", "--nonet", "--schema", schema, *tmp_path.iterdir()],
        capture_output=True,
        text=True,
    )

    assert (lint.returncode, lint.stderr.count(" validates")) == (0, 21), lint.stderr
