from random import Random

import pytest

from questionnaires.decisions.rules import engine
from questionnaires.decisions.rules.policy import runnable_policy
from questionnaires.decisions.rules.variables import Role
from tests.questionnaires.decisions.sets import random_set, values_of


@pytest.mark.parametrize("seed", range(40))
def test_masks_and_listed_combinations_agree(seed, monkeypatch):
    chance = Random(seed)
    policy = runnable_policy(*random_set(chance))
    scenario = {
        known.name: {
            known.read(value): chance.randint(1, 10**18)
            for value in chance.choices(values_of(known.declaration), k=chance.randint(1, 6))
        }
        for known in policy.having(Role.INPUT)
    }
    by_masks = engine.run(policy, scenario)

    monkeypatch.setattr(engine, "MOST_VALUES_MASKED", 0)

    assert engine.run(policy, scenario) == by_masks
