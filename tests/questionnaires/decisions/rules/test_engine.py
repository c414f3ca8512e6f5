from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import pytest

from closer_cms.core.canonical import compact
from closer_cms.core.refusals import Refused
from questionnaires.decisions.rules.engine import response, run
from questionnaires.decisions.rules.policy import runnable_policy
from questionnaires.decisions.rules.responses import check_response
from questionnaires.decisions.rules.rules_file import rules_file
from questionnaires.decisions.rules.scenario import read_scenario
from tests.questionnaires.decisions.sets import (
    REQUEST,
    decide,
    question,
    random_set,
    sample,
    table,
    values_of,
)


def test_certain_inputs_give_certain_answers_and_no_helper():
    assert compact(decide(*sample(), REQUEST)) == compact(
        {
            "is_refundable": {"type": "noul", "noul": 1.0},
            "desk": {
                "type": "choice",
                "choice": "billing",
                "confidence": 1.0,
                "probabilities": {"billing": 1.0},
            },
            "urgency": {
                "type": "score",
                "score": 0.0,
                "level": "routine",
                "confidence": 1.0,
                "probabilities": {"0": 1.0},
            },
            "refund": {"type": "number", "number": 9.99, "confidence": 1.0},
            "reply_by": {"type": "date", "date": "2027-03-15", "confidence": 1.0},
        }
    )


def test_uncertain_inputs_spread_the_answers():
    inputs = REQUEST | {
        "reason": {"charged twice": 0.1, "changed mind": 0.9},
        "rounds played": {"2": 0.2, "4": 0.8},
        "mood": {"calm": 0.7, "annoyed": 0.3},
    }

    assert decide(*sample(), inputs) == {
        "is_refundable": {"type": "noul", "noul": 0.28},
        "desk": {
            "type": "choice",
            "choice": "care",
            "confidence": 0.72,
            "probabilities": {"billing": 0.28, "care": 0.72},
        },
        "urgency": {
            "type": "score",
            "score": 0.47,
            "level": "routine",
            "confidence": 0.63,
            "probabilities": {"0": 0.63, "1": 0.27, "2": 0.1},
        },
        "refund": {"type": "number", "number": 0, "confidence": 0.72},
        "reply_by": {"type": "date", "date": "2027-03-15", "confidence": 0.63},
    }


def test_decisions_that_share_an_input_stay_correlated():
    tables = {
        "heads": table(({"coin": True}, True), otherwise=False),
        "tails": table(({"coin": False}, True), otherwise=False),
        "both": table(({"heads": True, "tails": True}, True), otherwise=False),
    }
    rules = rules_file({"coin": question("noul")}, {}, tables)

    answers = decide(dict.fromkeys(tables, question("noul")), rules, {"coin": {"true": 0.5, "false": 0.5}})

    assert {name: answer["noul"] for name, answer in answers.items()} == {
        "heads": 0.5,
        "tails": 0.5,
        "both": 0,
    }


def test_a_tie_goes_to_the_first_option_and_rounded_thirds_are_thirds():
    reasons = dict.fromkeys(["changed mind", "app not working", "charged twice"], 0.333)

    desk = decide(*sample(), REQUEST | {"reason": reasons, "rounds played": 9})["desk"]

    assert (desk["choice"], desk["confidence"]) == ("billing", 1 / 3)


def test_a_decimal_sits_exactly_on_a_bound():
    rules = rules_file({"n": question("number")}, {}, {"q": table(({"n": "<= 0.1"}, True), otherwise=False)})

    assert decide({"q": question("noul")}, rules, {"n": 0.1})["q"]["noul"] == 1


@pytest.mark.parametrize("seed", range(40))
def test_uncertainty_equals_the_weighted_sum_of_every_certain_run(seed):
    chance = Random(seed)
    questions, rules = random_set(chance)
    policy = runnable_policy(questions, rules)
    spreads = {
        name: dict(
            zip(chance.sample(values_of(declared), 2), chance.choice([(0.3, 0.7), (0.99, 0.01)]), strict=True)
        )
        for name, declared in rules["inputs"].items()
    }
    outcomes, rows = Counter(), Counter()
    for values in product(*spreads.values()):
        inputs = dict(zip(spreads, values, strict=True))
        weight = prod(Fraction(str(spreads[name][value])) for name, value in inputs.items())
        for name, result in run(policy, read_scenario(policy, inputs)).items():
            outcomes[name, *result.outcomes] += weight
            rows[name, *result.rows] += weight
    uncertain = {
        name: {value if isinstance(value, str) else compact(value): p for value, p in spread.items()}
        for name, spread in spreads.items()
    }

    results = run(policy, read_scenario(policy, uncertain))

    assert {(name, value): p for name in results for value, p in results[name].outcomes.items()} == outcomes
    assert {(name, row): p for name in results for row, p in results[name].rows.items()} == rows
    assert check_response(questions, response(results)) == []


def test_runs_100_000_combinations_and_refuses_more():
    def spread(count):
        return {str(number): 1 / count for number in range(count)}

    inputs = dict.fromkeys("ab", question("number"))
    written = (
        {"q": question("noul")},
        rules_file(inputs, {}, {"q": table(({"a": "< b"}, True), otherwise=False)}),
    )

    assert decide(*written, {"a": spread(1000), "b": spread(100)})["q"]["noul"] == 4950 / 100_000
    with pytest.raises(Refused, match="more than 100,000 combinations"):
        decide(*written, {"a": spread(1001), "b": spread(100)})


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"amount": ...}, "The input “amount” is missing. Give it a value."),
        ({"amuont": 1}, "“amuont”: The set has no such input. Check its spelling."),
        ({"amount": 0}, "“amount”: 0 is outside the range of “amount”. Use a number that meets > 0."),
        ({"amount": True}, "“amount”: true is not a number. Write digits, with no quotes."),
        ({"mood": None}, "“mood”: null is no level of “mood”. Choose “calm”, “annoyed” or “furious”."),
        ({"mood": {"calm": 0.9}}, "“mood”: The probabilities add up to 90.00%. Make them add up to 100%."),
        ({"mood": {"calm": 1.5, "annoyed": -0.5}}, "“mood”: Give each value a probability from 0 to 1."),
    ],
)
def test_refuses_inputs_that_do_not_fit(change, reason):
    inputs = {name: value for name, value in (REQUEST | change).items() if value is not ...}

    with pytest.raises(Refused) as refusal:
        decide(*sample(), inputs)

    assert refusal.value.reasons == ["These inputs do not fit the set.", reason]


def test_refuses_a_date_past_the_calendar():
    with pytest.raises(Refused, match="“reply_by” would fall outside"):
        decide(*sample(), REQUEST | {"asked on": "9999-12-31"})
