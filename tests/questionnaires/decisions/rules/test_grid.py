from random import Random

import pytest

from questionnaires.decisions.rules.grid import from_grid, to_grid
from questionnaires.decisions.rules.policy import runnable_policy
from tests.questionnaires.decisions.sets import random_set, sample


@pytest.mark.parametrize("seed", range(20))
def test_a_table_comes_back_from_its_grid(seed):
    questions, rules = random_set(Random(seed))
    variables = runnable_policy(questions, rules).variables

    rebuilt = {
        name: from_grid(to_grid(table), None, variables[name], variables)
        for name, table in rules["tables"].items()
    }

    assert rebuilt == rules["tables"]


def test_empty_cells_are_dropped_and_what_cannot_be_read_stays_text():
    variables = runnable_policy(*sample()).variables
    grid = [{"when": {"amount": " ", "mood": [], "yearly plan": ""}, "then": "lots"}, {"then": ""}]

    assert from_grid(grid, None, variables["refund"], variables) == {
        "rows": [{"when": {}, "then": "lots"}],
        "otherwise": None,
    }


def test_a_faulty_table_that_was_not_touched_stays_as_it_is():
    variables = runnable_policy(*sample()).variables
    faulty = {"rows": [5, {"when": [], "than": 1}], "extra": True}

    assert from_grid(to_grid(faulty), faulty, variables["desk"], variables) is faulty
