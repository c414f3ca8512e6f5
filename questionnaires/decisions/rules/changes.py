"""Changes to a shipped question or input that could break an app which stores its values."""

from collections.abc import Iterator

from questionnaires.decisions.rules.questions import TYPES
from questionnaires.decisions.rules.variables import Variable


def breaking_changes(old: Variable, new: Variable) -> Iterator[str]:
    if old.type != new.type:
        yield f"changes its type from “{TYPES[old.type].lower()}” to “{TYPES[new.type].lower()}”"
        return
    if old.type == "score" and old.options != new.options:
        yield "changes its levels"
    if old.range != new.range:
        yield "changes its range"
    if old.unit != new.unit:
        yield "changes its unit"
