import json
import random
from collections import Counter

import jsonschema_rs
import pytest

from closer_cms.core.canonical import to_bytes
from questionnaires.cuddler.rules.schema import in_order, schema_findings
from tests.questionnaires.cuddler.builders import SAMPLE, SHARED, question, questionnaire, rule, sample
from tests.questionnaires.cuddler.rules.strategies import damaged

PUBLISHED = SHARED / "formats/cuddler-questionnaire.schema.json"


@pytest.mark.skipif(not PUBLISHED.exists(), reason="Cuddler's published schema is not at hand")
def test_refuses_exactly_what_the_published_schema_refuses():
    published = jsonschema_rs.validator_for(json.loads(PUBLISHED.read_bytes()), offline=True)
    chance, verdicts = random.Random(3), Counter()
    for _ in range(4000):
        document = damaged(chance)
        accepted = not list(schema_findings(document))
        assert accepted == published.is_valid(document), document
        verdicts[accepted] += 1
    assert min(verdicts[True], verdicts[False]) > 200


@pytest.mark.parametrize(
    ("faulty", "pointer", "message"),
    [
        (question("a", title=""), "/title", "The title is empty. Fill it in."),
        (question("a", title=7), "/title", "The title cannot be 7. Make it text."),
        (
            question("a", hint="x"),
            "/hint",
            "Cuddler has no field “hint” in this question. Remove it, which saving in the editor does.",
        ),
        (question("a", "select-one"), "/options", "The list of options is missing. Add it."),
        (
            question("a", to=""),
            "/routing/default",
            "The default route leads nowhere. Choose a question, or Finish.",
        ),
        (
            question("a", "number", rule("equals")),
            "/routing/rules/0/condition/value",
            "The value of rule 1 is missing. Add it.",
        ),
        (
            question("a", "number", rule("always", 1)),
            "/routing/rules/0/condition/value",
            "The value of rule 1 has no use with this operator. "
            "Remove it, or choose an operator that compares.",
        ),
        (
            question("a", conversation=[{"messages": [{"role": "bot", "content": "Hi"}]}]),
            "/conversation/0/messages/0/role",
            "The role of message 1 of conversation 1 cannot be “bot”. Use “system”, “assistant” or “user”.",
        ),
    ],
)
def test_refusals_are_in_an_editors_words(faulty, pointer, message):
    found = [(finding.pointer, finding.message) for finding in schema_findings(questionnaire(faulty))]
    assert found == [("/questions/0" + pointer, message)]


def test_shuffled_keys_come_back_in_order():
    backwards = json.loads(SAMPLE.read_bytes(), object_pairs_hook=lambda pairs: dict(reversed(pairs)))
    assert to_bytes(in_order(backwards)) == SAMPLE.read_bytes()


def test_undescribed_keys_are_sorted_ahead_of_the_questions():
    ordered = in_order(sample() | {"z": 1, "b": 2})
    assert " ".join(ordered) == (
        "$schema questionnaireId title summary instructions format entryQuestionId b z questions"
    )
    assert " ".join(ordered["questions"][0]) == (
        "questionId title summary answerType outputKey options conversation routing for-ai"
    )
