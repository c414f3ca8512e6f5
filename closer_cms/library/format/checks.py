"""How a format checks a stored document, and a change to one."""

from abc import abstractmethod
from collections.abc import Iterable

from closer_cms.accounts.roles import Actor
from closer_cms.core.findings import Finding
from closer_cms.library.base_format import BaseFormat
from closer_cms.library.contents import Contents, Fault
from closer_cms.library.draft import Draft


class CheckHooks(BaseFormat):
    @abstractmethod
    def faults(self, contents: Contents) -> list[Fault]:
        """Every error, and every warning that is no matter of taste. An error blocks a release,
        unless its item is not in use.
        """

    def hints(self, contents: Contents) -> list[Fault]:
        """Further warnings, for people only: a release does not spend time on them."""
        return []

    @abstractmethod
    def new_faults(self, draft: Draft) -> Iterable[Finding]:
        """The errors for which this change is refused, unless it is an import to repair."""

    def forbidden(self, actor: Actor, draft: Draft) -> Iterable[Finding]:
        """The errors for which any change is refused. The library guards shipped ids by itself."""
        return ()
