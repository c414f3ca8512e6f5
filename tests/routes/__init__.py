"""Every URL of the site, and who may do what there. Each module here lists one area's, in `routes(it)`."""

import pkgutil
from dataclasses import dataclass, field
from importlib import import_module

from django.urls import reverse

NOBODY = frozenset()
LEAD = frozenset({"lead"})
EDITORS = LEAD | {"editor"}
REVIEWERS = LEAD | {"reviewer"}
TEAM = EDITORS | REVIEWERS
SIGNED_IN = TEAM | {"outsider"}
TOKEN = frozenset({"token"})
ALL = SIGNED_IN | TOKEN | {"anonymous", "former"}


@dataclass
class Route:
    name: str
    args: list
    opens: frozenset = NOBODY
    """Who gets the page."""

    changes: frozenset = NOBODY
    """Who changes something by posting its form."""

    asks: frozenset = NOBODY
    """Who gets an answer to a post that stores nothing."""

    typed: dict = field(default_factory=dict)
    """What is posted, over what the page's own form holds."""

    query: str = ""

    @property
    def url(self):
        return reverse(self.name, args=[getattr(arg, "pk", arg) for arg in self.args]) + self.query


def routes(it):
    """`it` is a furnished scene."""
    areas = [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    return [route for area in areas for route in area.routes(it)]
