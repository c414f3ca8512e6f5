"""From a table's JSON to a `Table`, with a finding for each cell that cannot be read."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from closer_cms.core import limits
from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.findings import Finding, Place, Rule
from closer_cms.core.values import as_list, as_object, is_number, is_whole, listed, quoted
from questionnaires.decisions.rules import rulebook
from questionnaires.decisions.rules.questions import is_id
from questionnaires.decisions.rules.ranges import Bound, Range, Unfit, parse_number, split_range
from questionnaires.decisions.rules.tables import Condition, FromInput, OneOf, Row, Table, Within
from questionnaires.decisions.rules.variables import Role, Value, Variable, parse_day

TABLE_KEYS = {"rows": list, "otherwise": object}
ROW_KEYS = {"when": dict, "then": object, "note": str}
MAX_DAYS = 36_500

Declared = Mapping[str, Variable | None]
"""Every name in the set. `None` stands for one whose own declaration has errors."""


class AlreadyReported(Exception):
    """A cell speaks of something whose declaration has errors of its own."""


@dataclass
class TableReader:
    decision: Variable
    declared: Declared
    findings: list[Finding] = field(default_factory=list)
    is_complete: bool = True

    def read(self, table: Json) -> Table | None:
        """The table, unless a part of it cannot be read."""
        table = self._parts(table, TABLE_KEYS, ())
        written = as_list(table.get("rows"))
        if len(written) > limits.ROUTING_RULES:
            message = f"A table holds at most {limits.ROUTING_RULES} rows. Move some into a helper."
            self._report(rulebook.TABLE, ("rows",), message)
            return None
        rows = [self._row(row, ("rows", index)) for index, row in enumerate(written)]
        if table.get("otherwise") is None:
            message = f"Say what {quoted(self.decision.name)} is when no row matches."
            self._report(rulebook.OTHERWISE, ("otherwise",), message)
        else:
            with self._cell(rulebook.OUTCOME, ("otherwise",)):
                rows.append(Row({}, self._outcome(table["otherwise"])))
        return Table(tuple(filter(None, rows))) if self.is_complete else None

    def _row(self, row: Json, place: Place) -> Row | None:
        row = self._parts(row, ROW_KEYS, place)
        conditions = {}
        for name, test in as_object(row.get("when")).items():
            with self._cell(rulebook.CONDITION, (*place, "when", name)):
                conditions[name] = self._condition(self._variable(name), test)
        with self._cell(rulebook.OUTCOME, (*place, "then")):
            return Row(conditions, self._outcome(row.get("then")), row.get("note", ""))
        return None

    def _condition(self, tested: Variable, test: Json) -> Condition:
        if not tested.is_quantity:
            if test == []:
                raise Unfit(
                    f"No value of {quoted(tested.name)} is chosen. Choose one, or drop the condition."
                )
            return OneOf(tuple(map(tested.read, test if isinstance(test, list) else [test])))
        if is_number(test):
            value = tested.read(test)
            return Within(Range(value, value, True, True))
        if not isinstance(test, str):
            raise Unfit(f"{quoted(test)} is no condition on a {tested.type}. Write a comparison or interval.")
        split = split_range(test) or Range(test.strip(), test.strip(), True, True)
        within = Within(split.map(lambda text: self._bound(tested, text)))
        if within.names and ".." in test:
            # Its ends could swap in a run, and DMN engines differ on what such an interval holds.
            raise Unfit(f"An interval needs fixed ends. Use a comparison, such as <= {within.names[0]}.")
        if not within.names and within.range.is_empty:
            raise Unfit(f"Nothing lies in {quoted(test)}. Put the lower end first, and leave room between.")
        return within

    def _bound(self, tested: Variable, text: str) -> Bound:
        if not is_id(text):
            return parse_number(text) if tested.type == "number" else parse_day(text)
        if self._variable(text).type != tested.type:
            raise Unfit(f"{quoted(text)} is not a {tested.type}. Compare {quoted(tested.name)} with one.")
        return text

    def _outcome(self, outcome: Json) -> Value | FromInput:
        if outcome is None:
            raise Unfit("This row has no outcome. Give it one, or remove the row.")
        if not (self.decision.is_quantity and isinstance(outcome, dict)):
            return self.decision.read(outcome)
        keys = ["input", "days"] if self.decision.type == "date" else ["input"]
        if not isinstance(outcome.get("input"), str) or outcome.keys() - keys:
            raise Unfit(f"An outcome that comes from an input has {listed(map(quoted, keys))}, and no more.")
        source = self._variable(outcome["input"])
        if source.role is not Role.INPUT or source.type != self.decision.type:
            raise Unfit(f"{quoted(source.name)} is not a {self.decision.type} input. Choose one that is.")
        days = outcome.get("days", 0)
        if not is_whole(days) or abs(days) > MAX_DAYS:
            raise Unfit(f"Move the date by a whole number of days, up to {MAX_DAYS:,} either way.")
        return FromInput(source.name, days)

    def _variable(self, name: str) -> Variable:
        if name not in self.declared:
            raise Unfit(f"The set has no input, helper or question {quoted(name)}. Add it, or use another.")
        if (variable := self.declared[name]) is None:
            raise AlreadyReported
        return variable

    def _parts(self, value: Json, shapes: Mapping[str, type], place: Place) -> JsonObject:
        advice = f"Write an object with {listed(map(quoted, shapes))}."
        if not isinstance(value, dict):
            self._report(rulebook.TABLE, place, f"{quoted(value)} cannot stand here. {advice}")
        for key, part in as_object(value).items():
            if key not in shapes or not isinstance(part, shapes[key]):
                self._report(
                    rulebook.TABLE, (*place, key), f"{quoted(key)} is unknown or misshapen. {advice}"
                )
        return as_object(value)

    @contextmanager
    def _cell(self, rule: Rule, place: Place) -> Iterator[None]:
        try:
            yield
        except Unfit as fault:
            self._report(rule, place, str(fault))
        except AlreadyReported:
            self.is_complete = False

    def _report(self, rule: Rule, place: Place, message: str) -> None:
        self.findings.append(rule.at(place, message))
        self.is_complete = False
