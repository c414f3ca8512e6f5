"""Numbers grouped by a key, such as questions by their text."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from copy import copy
from typing import Self, TypeVar

Key = TypeVar("Key", bound=Hashable)


class Groups(Mapping[Key, list[int]]):
    """Each key's numbers, lowest first. It never changes, so threads can share it."""

    def __init__(self, keys: Mapping[int, Key]) -> None:
        self._keys = dict(keys)
        self._members: dict[Key, list[int]] = {}
        for number in sorted(keys):
            self._members.setdefault(keys[number], []).append(number)

    def __getitem__(self, key: Key) -> list[int]:
        return self._members[key]

    def __iter__(self) -> Iterator[Key]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def key_of(self, number: int | None) -> Key | None:
        return None if number is None else self._keys.get(number)

    def changed(self, numbers: Iterable[int], keys: Mapping[int, Key]) -> Self:
        """A copy in which those numbers have these keys, or none. It shares the untouched groups."""
        new = copy(self)
        new._keys, new._members = self._keys.copy(), self._members.copy()
        gone = {number for number in numbers if number in self._keys}
        arrivals = Groups(keys)
        for key in dict.fromkeys([*map(new._keys.pop, gone), *arrivals]):
            staying = [number for number in self.get(key, ()) if number not in gone]
            new._members[key] = sorted([*staying, *arrivals.get(key, ())])
            if not new._members[key]:
                del new._members[key]
        new._keys |= keys
        return new
