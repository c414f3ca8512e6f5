"""Rules and the findings that they produce."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum

Place = tuple[str | int, ...]
"""The keys and indexes that lead to a value inside a JSON document."""


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    place: Place
    message: str

    @property
    def is_error(self) -> bool:
        return self.severity is Severity.ERROR

    @property
    def pointer(self) -> str:
        """The place as a JSON Pointer (RFC 6901)."""
        return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in self.place)

    def under(self, *parents: str | int) -> "Finding":
        return replace(self, place=(*parents, *self.place))

    def as_warning(self) -> "Finding":
        return replace(self, severity=Severity.WARNING)


@dataclass(frozen=True)
class Rule:
    id: str
    severity: Severity
    description: str

    def at(self, place: Place, message: str) -> Finding:
        """A finding of this rule. The message names the fault, then the remedy."""
        return Finding(self.id, self.severity, place, message)


@dataclass
class RuleBook:
    """The rules of one subject, and one section of the generated rule reference."""

    title: str
    rules: list[Rule] = field(default_factory=list)

    def error(self, id: str, description: str) -> Rule:
        self.rules.append(Rule(id, Severity.ERROR, description))
        return self.rules[-1]

    def warning(self, id: str, description: str) -> Rule:
        self.rules.append(Rule(id, Severity.WARNING, description))
        return self.rules[-1]


def errors(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.is_error]
