from hypothesis import given

from questionnaires.cuddler.rules import examples
from questionnaires.cuddler.rules.examples import example_paths
from questionnaires.cuddler.rules.flow import Flow
from questionnaires.cuddler.rules.routing import Questionnaire
from questionnaires.cuddler.rules.walk import Walk, walk_through
from tests.questionnaires.cuddler.builders import chain, question, questionnaire, rule, sample
from tests.questionnaires.cuddler.rules.strategies import seeded, tangles


@seeded
@given(tangles())
def test_replaying_the_examples_takes_every_live_route(document):
    read, taken = Questionnaire(document), set()
    flow = Flow(read)
    for example in example_paths(read).walks:
        replay = Walk(read)
        for step in example.steps:
            replay.answer(step.answer)
        assert replay.steps == example.steps
        assert replay.complete or replay.question not in flow.way_out
        taken |= {step.route for step in replay.steps}
    assert taken == set(flow.routes)


def test_the_download_holds_what_walk_reads_and_prints():
    read = Questionnaire(sample())
    download = example_paths(read).as_json()
    assert len(download["examples"]) == 4
    for example in download["examples"]:
        assert {"answers": example["answers"], **walk_through(read, example["answers"]).report()} == example


def test_a_loop_gives_its_answers_in_turn():
    read = Questionnaire(questionnaire(question("a", "number", rule("is-empty", to="a"))))
    assert example_paths(read).as_json()["examples"] == [
        {"answers": {"a": 1}, "path": ["a"], "outputs": {"a": 1}, "complete": True},
        {"answersInTurn": [None, 1], "path": ["a", "a"], "outputs": {"a": 1}, "complete": True},
    ]


def test_a_long_chain_needs_few_examples():
    found = example_paths(Questionnaire(chain(2000)))
    assert (len(found.walks), found.routes_left_out) == (3, 0)


def test_routes_left_out_for_lack_of_room_are_counted(monkeypatch):
    monkeypatch.setattr(examples, "EFFORT", 8)
    read = Questionnaire(questionnaire(question("a", "number", *(rule("equals", n) for n in range(3)))))
    found = example_paths(read)
    assert (len(found.walks), found.routes_left_out) == (2, 2)
