"""Changes to a shipped set that could break an app which stores its answers or supplies its inputs."""

from collections.abc import Iterator

from closer_cms.core.canonical import JsonObject
from closer_cms.core.values import quoted
from questionnaires.decisions.rules.variables import Role, Variable, some_of


def breaking_changes(name: str, role: Role, shipped: JsonObject, now: JsonObject) -> Iterator[str]:
    """What changed in a question or an input that has no errors, then or now."""
    old, new = Variable(name, role, shipped), Variable(name, role, now)
    subject = f"The {role} {quoted(name)}"
    if old.type != new.type:
        yield f"{subject} changes its type from {old.type} to {new.type}."
    elif old.type == "choice" and (lost := [option for option in old.options if option not in new.options]):
        yield f"{subject} no longer has {some_of(lost)}."
    elif old.type == "score" and old.options != new.options:
        yield f"{subject} changes its levels, so a stored score may mean something else."
    elif old.range != new.range:
        yield f"{subject} changes its range."
    if old.type == new.type and old.unit != new.unit:
        yield f"{subject} changes its unit."
