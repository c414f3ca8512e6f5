"""The inputs for one run: each a value, or several values with probabilities."""

from collections import Counter
from fractions import Fraction
from math import lcm, prod

from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.findings import Finding
from closer_cms.core.refusals import Refused
from closer_cms.core.values import is_number, quoted
from questionnaires.decisions.rules import rulebook
from questionnaires.decisions.rules.policy import Policy
from questionnaires.decisions.rules.ranges import Unfit
from questionnaires.decisions.rules.variables import Role, Value, Variable

MAX_COMBINATIONS = 100_000
TOLERANCE = Fraction(1, 1000)  # lets three times 0.333 pass for thirds

Weights = dict[Value, int]
"""Whole numbers in proportion to the probabilities, so that no sum or product is ever rounded."""

Scenario = dict[str, Weights]


def read_scenario(policy: Policy, given: Json) -> Scenario:
    if not isinstance(given, dict):
        raise Refused("Give the inputs as a JSON object, with a value under each input's name.")
    inputs = {variable.name: variable for variable in policy.having(Role.INPUT)}
    needed = [variable.name for variable in policy.needed_inputs]
    faults: list[Finding] = [
        rulebook.INPUT.at((name,), f"The input {quoted(name)} is missing. Give it a value.")
        for name in needed
        if name not in given
    ]
    scenario = {}
    for name, value in given.items():
        try:
            if name not in inputs:
                raise Unfit("The set has no such input. Check its spelling.")
            scenario[name] = _weights(inputs[name], value)
        except Unfit as fault:
            faults.append(rulebook.INPUT.at((name,), f"{quoted(name)}: {fault}"))
    if faults:
        raise Refused("These inputs do not fit the set.", faults)
    if prod(len(scenario[name]) for name in needed) > MAX_COMBINATIONS:
        raise Refused(
            f"The uncertain inputs make more than {MAX_COMBINATIONS:,} combinations, which is the limit. "
            "Give some of them fewer values."
        )
    return scenario


def is_probability(given: Json) -> bool:
    return is_number(given) and 0 <= given <= 1


def exactly(number: float) -> Fraction:
    """The decimal that was written, not the binary fraction nearest to it."""
    return Fraction(repr(number))


def _weights(variable: Variable, given: Json) -> Weights:
    if isinstance(given, list):
        raise Unfit('Give one value, or values with probabilities, as in {"this": 0.7, "that": 0.3}.')
    return _spread(variable, given) if isinstance(given, dict) else {variable.read(given): 1}


def _spread(variable: Variable, given: JsonObject) -> Weights:
    if len(given) > MAX_COMBINATIONS:
        raise Unfit(f"It has more than {MAX_COMBINATIONS:,} values, which is the limit. Give it fewer.")
    if not all(map(is_probability, given.values())):
        raise Unfit("Give each value a probability from 0 to 1.")
    chances = {text: exactly(chance) for text, chance in given.items()}
    if abs((total := sum(chances.values(), Fraction())) - 1) > TOLERANCE:
        raise Unfit(f"The probabilities add up to {float(total):.2%}. Make them add up to 100%.")
    scale = lcm(*(chance.denominator for chance in chances.values()))
    weights: Counter[Value] = Counter()
    for text, chance in chances.items():
        weights[variable.read(variable.json_from_text(text))] += int(chance * scale)
    return +weights
