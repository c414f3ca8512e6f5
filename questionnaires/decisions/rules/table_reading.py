"""From a table's JSON to a `Table`, with a finding for each cell that cannot be read."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from closer_cms.core import limits
from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.diff import in_words
from closer_cms.core.findings import Finding, Place, Rule
from closer_cms.core.values import as_list, as_object, is_number, is_whole, listed, quoted
from questionnaires.decisions.rules import rulebook
from questionnaires.decisions.rules.questions import is_id
from questionnaires.decisions.rules.ranges import Bound, Range, Unfit, parse_number, split_range
from questionnaires.decisions.rules.tables import Condition, FromInput, OneOf, Row, Table, Within
from questionnaires.decisions.rules.variables import Role, Value, Variable, parse_day, some_of
from questionnaires.decisions.rules.wording import in_notation, range_words

TABLE_KEYS = {"rows": list, "otherwise": object}
ROW_KEYS = {"when": dict, "then": object, "note": str}
MAX_DAYS = 36_500
EXAMPLES = {
    "number": "5, 0 to 600, under 5 or at least 3",
    "date": "2027-03-09, before 2027-03-09 or 2027-03-01 to 2027-03-31",
}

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
            values = test if isinstance(test, list) else [test]
            return OneOf(tuple(_value(tested, value) for value in values))
        if is_number(test):
            value = _value(tested, test)
            return Within(Range(value, value, True, True))
        if not isinstance(test, str):
            raise _no_condition(tested, test)
        if (notation := in_notation(test, self.declared)) != test:
            raise Unfit(f"{quoted(test)} is a range in words. Write it as {notation}.")
        split = split_range(test) or Range(test.strip(), test.strip(), True, True)
        within = Within(split.map(lambda text: self._bound(tested, text, test)))
        if within.names and ".." in test:
            # Its ends could swap in a run, and DMN engines differ on what such an interval holds.
            raise Unfit(
                f"An interval needs fixed ends. Use a comparison, such as: at most {within.names[0]}."
            )
        if not within.names and within.range.is_empty:
            raise Unfit(f"Nothing lies in {quoted(test)}. Put the lower end first, and leave room between.")
        return within

    def _bound(self, tested: Variable, text: str, cell: str) -> Bound:
        if not is_id(text) or (text not in self.declared and any(map(str.isdigit, text)) and text == cell):
            try:
                return parse_number(text) if tested.type == "number" else parse_day(text)
            except Unfit as fault:
                raise _no_condition(tested, cell) from fault
        if self._variable(text).type != tested.type:
            raise Unfit(f"{quoted(text)} is not a {tested.type}. Compare {quoted(tested.name)} with one.")
        return text

    def _outcome(self, outcome: Json) -> Value | FromInput:
        if outcome is None:
            raise Unfit("This row has no outcome. Give it one, or remove the row.")
        if not (self.decision.is_quantity and isinstance(outcome, dict)):
            return _value(self.decision, outcome)
        keys = ["input", "days"] if self.decision.type == "date" else ["input"]
        if not isinstance(outcome.get("input"), str) or outcome.keys() - keys:
            raise Unfit(
                f"This outcome does not suit a {self.decision.type}. Choose a fixed one, or an input."
            )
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
        advice = f"Only {listed(map(quoted, shapes))} belong here. Enter this part of the table again."
        if not isinstance(value, dict):
            self._report(rulebook.TABLE, place, f"{_shown(value)} cannot stand here. {advice}")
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


def _value(variable: Variable, given: Json) -> Value:
    """As `Variable.read`, but its complaints are for someone who sees a grid, and no JSON."""
    try:
        return variable.read(given)
    except Unfit as fault:
        if variable.type == "number" and is_number(given):
            limits = range_words(variable.range)
            message = f"{quoted(given)} is outside the range of {quoted(variable.name)}, which is {limits}."
            raise Unfit(f"{message} Use a number within it.") from fault
        advice = {
            "noul": "Choose Yes or No.",
            "number": "Write digits only, as in 1200 or -0.5.",
            "date": "Write it as year-month-day, as in 2027-03-09.",
        }.get(variable.type) or f"Choose {some_of(variable.options, 'or')}."
        complaint = {
            "noul": "is neither yes nor no",
            "choice": f"is no option of {quoted(variable.name)}",
            "score": f"is no level of {quoted(variable.name)}",
        }.get(variable.type) or f"is not a {variable.type}"
        raise Unfit(f"{_shown(given)} {complaint}. {advice}") from fault


def _no_condition(tested: Variable, cell: Json) -> Unfit:
    return Unfit(
        f"{_shown(cell)} is not a {tested.type} or a range. Write one such as {EXAMPLES[tested.type]}."
    )


def _shown(given: Json) -> str:
    if isinstance(source := as_object(given).get("input"), str):
        return f"The value of the input {quoted(source)}"
    return quoted(("Yes" if given else "No") if isinstance(given, bool) else in_words(given))
