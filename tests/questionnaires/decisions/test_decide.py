import json

import pytest

from tests.questionnaires.decisions.sets import REQUEST, decide, sample
from tests.support import import_json


@pytest.fixture
def run(cli, tmp_path):
    def with_inputs(set_id, text, encoding="utf-8"):
        (tmp_path / "inputs.json").write_text(text, encoding)
        return cli("decide", set_id, "--inputs", tmp_path / "inputs.json")

    return with_inputs


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_prints_the_answers(run, refunds, encoding):
    inputs = REQUEST | {"mood": {"calm": 0.25, "furious": 0.75}}

    done = run(refunds.key, json.dumps(inputs), encoding)

    assert (done.status, json.loads(done.out)) == (0, {"answers": decide(*sample(), inputs)})


@pytest.mark.parametrize(
    ("set_id", "text", "reason"),
    [
        ("refunds", "{}", "No decision set has the id “refunds”. Choose “plain” or “refund_requests”."),
        ("plain", "{}", "This set has no rules to run."),
        ("refund_requests", "{", "This is not JSON"),
        ("refund_requests", "[]", "Give the inputs as a JSON object"),
        ("refund_requests", "{}", "The input “asked on” is missing."),
    ],
)
def test_a_refusal_says_why_and_exits_with_1(run, editor, refunds, set_id, text, reason):
    import_json(editor, sample()[0], "plain.json")

    done = run(set_id, text)

    assert (done.status, done.out) == (1, "")
    assert reason in done.err
