"""The ways in which an action says no. Pages and commands show these; they are never a crash."""

from collections.abc import Iterable

from closer_cms.core.findings import Finding, Severity


class Refused(Exception):
    """Nothing was written. The message says why, and how to get on."""

    def __init__(self, message: str, findings: Iterable[Finding] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.findings = list(findings)

    @property
    def reasons(self) -> list[str]:
        """Everything to tell the user, one sentence or two at a time."""
        found = (finding.message for finding in self.findings if finding.severity is Severity.ERROR)
        return list(dict.fromkeys([self.message, *found]))


class NotAllowed(Refused):
    """This person may not do this."""


class Stale(Refused):
    """What the user was looking at has changed since."""
