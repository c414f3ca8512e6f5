"""Conditions and outcomes written in FEEL, the expression language of DMN."""

import re
from datetime import date

from questionnaires.decisions.rules.ranges import Bound
from questionnaires.decisions.rules.tables import Condition, FromInput, OneOf
from questionnaires.decisions.rules.variables import Value, value_text

# Literals, and the functions that the export itself calls.
RESERVED = {"true", "false", "null", "not", "date", "duration"}
# The words of FEEL's grammar. DMN 1.3 (section 10.3.1.4) lets a name hold them, but not begin with one.
KEYWORDS = {
    *("and", "between", "else", "every", "external", "false", "for", "function", "if", "in", "instance"),
    *("not", "null", "of", "or", "return", "satisfies", "some", "then", "true"),
}
LETTERS_THAT_FEEL_LACKS = set("ªµº")
NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]')


def is_feel_name(name: str) -> bool:
    """Whether a valid id also means itself in an expression, where runs of spaces do not count."""
    return name not in RESERVED and all(name.split(" ")) and LETTERS_THAT_FEEL_LACKS.isdisjoint(name)


def leading_keyword(name: str) -> str:
    first = name.partition(" ")[0]
    return first if first in KEYWORDS else ""


def literal(value: Value) -> str:
    if isinstance(value, str):
        return f'"{NEEDS_ESCAPE.sub(_escaped, value)}"'
    return f'date("{value}")' if isinstance(value, date) else value_text(value)


def unary_tests(condition: Condition | None) -> str:
    if condition is None:
        return "-"
    if isinstance(condition, OneOf):
        return ", ".join(map(literal, condition.values))
    return str(condition.range.map(_endpoint))


def expression(outcome: Value | FromInput) -> str:
    if not isinstance(outcome, FromInput):
        return literal(outcome)
    if not outcome.days:
        return outcome.name
    return f'{outcome.name} {"+" if outcome.days > 0 else "-"} duration("P{abs(outcome.days)}D")'


def _endpoint(bound: Bound) -> str:
    return bound if isinstance(bound, str) else literal(bound)


def _escaped(match: re.Match[str]) -> str:
    return f"\\{match[0]}" if match[0] in '"\\' else f"\\u{ord(match[0]):04x}"
