"""Runs a policy on inputs that may be uncertain.

The result is that of running every combination of inputs, so two decisions that share an input stay
correlated. `Worlds` works that out with a mask for each value. Where an input has too many values for that,
`Joint` lists the combinations of those values that a later table still reads.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from typing import Self

from closer_cms.core.canonical import JsonObject
from closer_cms.core.refusals import Refused
from closer_cms.core.values import quoted
from questionnaires.decisions.rules.policy import Policy
from questionnaires.decisions.rules.scenario import Scenario
from questionnaires.decisions.rules.tables import Facts, Table
from questionnaires.decisions.rules.variables import Role, Value, Variable, value_json
from questionnaires.decisions.rules.worlds import Worlds

MOST_VALUES_MASKED = 1_000


@dataclass(frozen=True)
class Result:
    """What one decision came to: the probability of each outcome, and of each row having fired."""

    decision: Variable
    outcomes: Mapping[Value, Fraction]
    rows: Mapping[int, Fraction]

    @classmethod
    def weighed(cls, decision: Variable, outcomes: Counter[Value], rows: Counter[int]) -> Self:
        total = rows.total()
        return cls(
            decision,
            {value: Fraction(outcomes[value], total) for value in decision.in_order(outcomes)},
            {index: Fraction(rows[index], total) for index in sorted(rows)},
        )

    @property
    def likeliest(self) -> Value:
        """Of equals, the first option, the lowest level, the smallest number or the earliest date."""
        return max(self.outcomes, key=self.outcomes.__getitem__)

    def answer(self) -> JsonObject:
        kind, positions = self.decision.type, self.decision.options
        if kind == "noul":
            return {"type": kind, kind: float(self.outcomes.get(True, 0))}
        confidence = float(self.outcomes[self.likeliest])
        if kind == "score":
            return {
                "type": kind,
                kind: float(sum(positions[level] * chance for level, chance in self.outcomes.items())),
                "level": self.likeliest,
                "confidence": confidence,
                "probabilities": {str(positions[level]): float(p) for level, p in self.outcomes.items()},
            }
        answer = {"type": kind, kind: value_json(self.likeliest), "confidence": confidence}
        if kind == "choice":
            answer["probabilities"] = {option: float(chance) for option, chance in self.outcomes.items()}
        return answer


def response(results: Mapping[str, Result]) -> JsonObject:
    asked = (result for result in results.values() if result.decision.role is Role.QUESTION)
    return {"answers": {result.decision.name: result.answer() for result in asked}}


def run(policy: Policy, scenario: Scenario) -> dict[str, Result]:
    """The result of every helper and question, in the set's own order."""
    inputs = {variable.name: scenario[variable.name] for variable in policy.needed_inputs}
    order = policy.decision_order()
    last_use = {need: step for step, name in enumerate(order) for need in policy.tables[name].needs}
    is_narrow = all(len(weights) <= MOST_VALUES_MASKED for weights in inputs.values())
    decided = (_by_masks if is_narrow else _by_combinations)(policy, order, inputs, last_use)
    results = {}
    for name in order:
        try:
            results[name] = next(decided)
        except OverflowError as error:
            message = f"{quoted(name)} would fall outside {date.min} to {date.max}. Give a nearer date."
            raise Refused(message) from error
    return {name: results[name] for name in policy.variables if name in results}


def _by_masks(
    policy: Policy, order: list[str], inputs: Scenario, last_use: dict[str, int]
) -> Iterator[Result]:
    worlds = Worlds(inputs)
    for step, name in enumerate(order):
        table = policy.tables[name]
        yield Result.weighed(policy.variables[name], *worlds.decide(name, table))
        worlds.forget(known for known in (name, *table.needs) if last_use.get(known, -1) <= step)


def _by_combinations(
    policy: Policy, order: list[str], inputs: Scenario, last_use: dict[str, int]
) -> Iterator[Result]:
    """A value joins when it is first read, and is summed out after its last use."""
    joint = Joint()
    for step, name in enumerate(order):
        table = policy.tables[name]
        for need in table.needs:
            if need in inputs and need not in joint.certain and need not in joint.names:
                joint.add_input(need, inputs[need])
        yield joint.add_decision(policy.variables[name], table)
        joint.keep([known for known in joint.names if last_use.get(known, -1) > step])


@dataclass
class Joint:
    """The weight of each combination of values for `names`, and apart from them all that is certain."""

    names: list[str] = field(default_factory=list)
    weights: Mapping[tuple[Value, ...], int] = field(default_factory=lambda: {(): 1})
    certain: dict[str, Value] = field(default_factory=dict)

    def add_input(self, name: str, weights: Mapping[Value, int]) -> None:
        if len(weights) == 1:
            [self.certain[name]] = weights
            return
        self.names.append(name)
        self.weights = {
            (*values, value): weight * share
            for values, weight in self.weights.items()
            for value, share in weights.items()
        }

    def add_decision(self, decision: Variable, table: Table) -> Result:
        read = [name for name in table.needs if name not in self.certain]
        fixed = {name: self.certain[name] for name in table.needs if name in self.certain}
        decided: dict[tuple[Value, ...], Value] = {}
        outcomes: Counter[Value] = Counter()
        rows: Counter[int] = Counter()
        for case, weight in self._summed_to(read).items():
            facts: Facts = fixed | dict(zip(read, case, strict=True))
            index = table.first_match(facts)
            decided[case] = table.rows[index].value(facts)
            outcomes[decided[case]] += weight
            rows[index] += weight
        if len(outcomes) == 1:
            [self.certain[decision.name]] = outcomes
        else:
            cases = zip(self._cases(read), self.weights.items(), strict=True)
            self.weights = {(*values, decided[case]): weight for case, (values, weight) in cases}
            self.names.append(decision.name)
        return Result.weighed(decision, outcomes, rows)

    def keep(self, names: list[str]) -> None:
        self.weights, self.names = self._summed_to(names), names

    def _cases(self, names: list[str]) -> Iterator[tuple[Value, ...]]:
        positions = [self.names.index(name) for name in names]
        return (tuple([values[position] for position in positions]) for values in self.weights)

    def _summed_to(self, names: list[str]) -> Mapping[tuple[Value, ...], int]:
        if names == self.names:
            return self.weights
        sums: Counter[tuple[Value, ...]] = Counter()
        for case, weight in zip(self._cases(names), self.weights.values(), strict=True):
            sums[case] += weight
        return sums
