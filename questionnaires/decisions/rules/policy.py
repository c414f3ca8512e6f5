"""A set's questions and rules, checked against each other and ready to run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from closer_cms.core.canonical import JsonObject
from closer_cms.core.findings import Finding, Place, errors
from closer_cms.core.refusals import Refused
from closer_cms.core.values import quoted
from questionnaires.decisions.rules import rulebook
from questionnaires.decisions.rules.analysis import Analysis, analyse
from questionnaires.decisions.rules.feel import is_feel_name, leading_keyword
from questionnaires.decisions.rules.questions import check_declaration
from questionnaires.decisions.rules.questions_file import check_questions
from questionnaires.decisions.rules.rules_file import check_envelope
from questionnaires.decisions.rules.table_reading import Declared
from questionnaires.decisions.rules.tables import Table
from questionnaires.decisions.rules.variables import Role, Variable

MOST_CYCLES_NAMED = 50  # each takes a search of the whole set
SECTION_OF = {Role.INPUT: "inputs", Role.HELPER: "helpers"}


@dataclass(frozen=True)
class Policy:
    variables: Mapping[str, Variable]
    tables: Mapping[str, Table]
    analyses: Mapping[str, Analysis] = field(default_factory=dict, compare=False)

    def having(self, role: Role) -> list[Variable]:
        return [variable for variable in self.variables.values() if variable.role is role]

    @property
    def used(self) -> set[str]:
        return {name for table in self.tables.values() for name in table.needs}

    @property
    def needed_inputs(self) -> list[Variable]:
        used = self.used
        return [variable for variable in self.having(Role.INPUT) if variable.name in used]

    def readers_of(self, name: str) -> list[str]:
        return [reader for reader, table in self.tables.items() if name in table.needs]

    def decision_order(self) -> list[str]:
        """Each decision after all that it reads."""
        sorter = TopologicalSorter({name: table.needs for name, table in self.tables.items()})
        return [name for name in sorter.static_order() if name in self.tables]


def runnable_policy(questions: JsonObject, rules: JsonObject | None) -> Policy:
    if rules is None:
        raise Refused("This set has no rules to run. Add its inputs, and a table for each question.")
    policy, findings = read_policy(questions, rules)
    if faults := errors([*check_questions(questions), *findings]):
        raise Refused("The rules cannot run until the set's errors are mended.", faults)
    return policy


def check_rules(questions: JsonObject, rules: JsonObject) -> list[Finding]:
    """Findings with places in the rules file. The questions' own faults are not repeated."""
    return read_policy(questions, rules)[1]


def read_policy(questions: JsonObject, rules: JsonObject) -> tuple[Policy, list[Finding]]:
    """As much of the policy as can be read, and what is wrong with the rules."""
    if findings := list(check_envelope(rules)):
        return Policy({}, {}), findings
    declared = _declare(questions, rules, findings)
    variables = {name: variable for name, variable in declared.items() if variable}
    written = rules.get("tables", {})
    decisions = questions | rules.get("helpers", {})
    analyses = {}
    for name in decisions:
        if name not in written:
            message = f"{quoted(name)} has no table. Once a set has rules, every decision needs one."
            findings.append(rulebook.NO_TABLE.at(("tables", name), message))
        elif name in variables:
            analyses[name] = analyse(variables[name], written[name], declared)
            findings += (finding.under("tables", name) for finding in analyses[name].findings)
    for name in written:
        if name not in decisions:
            message = f"The table {quoted(name)} decides no question or helper. Add one, or remove the table."
            findings.append(rulebook.TABLE.at(("tables", name), message))
    tables = {name: analysis.table for name, analysis in analyses.items() if analysis.table}
    policy = Policy(variables, tables, analyses)
    findings += [*_check_names(policy), *_check_cycles(tables)]
    if len(tables) == len(decisions):  # a table that is missing or unread may be the one to use them
        findings += _check_unused(policy)
    return policy, findings


def _declare(questions: JsonObject, rules: JsonObject, findings: list[Finding]) -> Declared:
    declared: dict[str, Variable | None] = {}
    for role, section in SECTION_OF.items():
        for name, declaration in rules.get(section, {}).items():
            found = list(check_declaration(name, declaration))
            if name in declared or name in questions:
                found.append(rulebook.NAME.at((), f"{quoted(name)} names two things. Rename one of them."))
            declared[name] = None if errors(found) else Variable(name, role, declaration)
            findings += (finding.under(section, name) for finding in found)
    for name, question in questions.items():
        is_sound = not errors(check_declaration(name, question))
        declared[name] = Variable(name, Role.QUESTION, question) if is_sound else None
    return declared


def _place_of(variable: Variable) -> Place:
    return (SECTION_OF.get(variable.role, "tables"), variable.name)


def _check_names(policy: Policy) -> Iterator[Finding]:
    used = policy.used
    for name, variable in policy.variables.items():
        if (name in used or variable.role is not Role.QUESTION) and not is_feel_name(name):
            yield rulebook.NAME.at(
                _place_of(variable),
                f"DMN would misread {quoted(name)}: it is a reserved word, or has a stray space or sign. "
                "Rules can use it once it is renamed.",
            )
        elif name in used and (keyword := leading_keyword(name)):
            yield rulebook.KEYWORD.at(
                _place_of(variable),
                f"A strict DMN engine would misread {quoted(name)}, because “{keyword}” is a keyword there. "
                "If your app runs the DMN file, choose an id that begins with another word.",
            )


def _check_cycles(tables: Mapping[str, Table]) -> Iterator[Finding]:
    needs = {name: table.needs for name, table in tables.items()}
    for _ in range(MOST_CYCLES_NAMED):
        try:
            TopologicalSorter(needs).prepare()
            return
        except CycleError as error:
            circle = error.args[1][::-1]
        chain = ", which needs ".join(map(quoted, circle[1:]))
        yield rulebook.CYCLE.at(
            ("tables", circle[0]), f"{quoted(circle[0])} needs {chain}. Drop one of these conditions."
        )
        for name in circle[1:]:
            del needs[name]


def _check_unused(policy: Policy) -> Iterator[Finding]:
    used = policy.used
    for name, variable in policy.variables.items():
        if variable.role is not Role.QUESTION and name not in used:
            message = f"No table uses the {variable.role} {quoted(name)}. Use it or remove it."
            yield rulebook.UNUSED.at(_place_of(variable), message)
