"""Finds the changes that must stay behind for a document's counts to hold. No database is used."""

from collections import defaultdict, deque
from collections.abc import Hashable, Mapping
from typing import TypeVar

from closer_cms.library.pending import Quota

Unit = TypeVar("Unit", bound=Hashable)
Effect = Mapping[str, int]
"""What a change adds to each count, or takes from it."""


def overflow(effects: Mapping[Unit, Effect], quotas: Mapping[str, Quota]) -> dict[Unit, str]:
    """The units to leave out, each with the quota that it would break. `quotas` count with all of them in.

    Only a unit that pushes a count past its bounds is left out: first one whose absence upsets the other counts
    least, and among equals the last.
    """
    counts = {name: quota.count for name, quota in quotas.items()}
    touching: dict[str, list[Unit]] = defaultdict(list)
    for unit in reversed(list(effects)):
        for name in effects[unit]:
            touching[name].append(unit)

    def excess(name: str, shift: int = 0) -> int:
        count, quota = counts[name] + shift, quotas[name]
        return count - min(max(count, quota.least), quota.most)

    def harm(unit: Unit, sign: int) -> int:
        return sum(abs(excess(name, sign * by)) - abs(excess(name)) for name, by in effects[unit].items())

    def apply(unit: Unit, sign: int) -> None:
        for name, by in effects[unit].items():
            counts[name] += sign * by

    left_out: dict[Unit, str] = {}
    unchecked = deque(touching)
    while unchecked:
        if not excess(name := unchecked.popleft()):
            continue
        for unit in sorted(touching[name], key=lambda unit: harm(unit, -1)):
            if unit not in left_out and effects[unit][name] * excess(name) > 0:
                apply(unit, -1)
                left_out[unit] = name
                unchecked += (other for other in effects[unit] if other != name and other not in unchecked)
    for unit in reversed(list(left_out)):  # leaving out a later one may have made room again
        if not any(excess(name, by) for name, by in effects[unit].items()):
            apply(unit, 1)
            del left_out[unit]
    return left_out
