"""What changed between two JSON values, word by word, with moves named as moves."""

import re
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Literal

from rapidfuzz.distance import LCSseq

from closer_cms.core.canonical import Json, compact
from closer_cms.core.findings import Place
from closer_cms.core.values import quoted

IDENTITY_KEYS = ("id", "value", "name")
MOST_WORDS_COMPARED = 5_000  # aligning takes time and memory by the square

SpacedWord = tuple[str, str]  # a word or a sign, and the space after it


@dataclass(frozen=True)
class Span:
    kind: Literal["same", "removed", "added"]
    text: str


@dataclass(frozen=True)
class Difference:
    place: Place
    kind: Literal["changed", "added", "removed", "moved"]
    spans: list[Span]

    @property
    def where(self) -> str:
        steps = (str(step + 1) if isinstance(step, int) else _spelled_out(step) for step in self.place)
        return " › ".join(steps)


def word_diff(old: str, new: str) -> list[Span]:
    before, after = (re.findall(r"(\w+|\W)(\s*)", text) for text in (old, new))
    if max(len(before), len(after)) > MOST_WORDS_COMPARED:
        return [Span("removed", old), Span("added", new)]
    spans = []
    for is_same, run in groupby(_aligned(before, after), key=lambda pair: pair[0] == pair[1]):
        gone, come = map("".join, zip(*run, strict=True))
        spans += [Span("same", come)] if is_same else [Span("removed", gone), Span("added", come)]
    return [span for span in spans if span.text]


def _aligned(before: list[SpacedWord], after: list[SpacedWord]) -> Iterator[tuple[str, str]]:
    """Old text beside new. Words are matched without their spaces, so one that only gains a space stays."""
    for step in LCSseq.opcodes([word for word, _ in before], [word for word, _ in after]):
        gone = chain.from_iterable(before[step.src_start : step.src_end])
        come = chain.from_iterable(after[step.dest_start : step.dest_end])
        if step.tag == "equal":
            yield from zip(gone, come, strict=True)
        else:
            yield "".join(gone), "".join(come)


def differences(old: Json, new: Json, place: Place = ()) -> Iterator[Difference]:
    if compact(old) == compact(new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**new, **old}:
            if key not in old:
                yield _whole(new[key], (*place, key), "added")
            elif key not in new:
                yield _whole(old[key], (*place, key), "removed")
            else:
                yield from differences(old[key], new[key], (*place, key))
        yield from _moves([key for key in old if key in new], [key for key in new if key in old], place)
    elif isinstance(old, list) and isinstance(new, list):
        yield from _list_differences(old, new, place)
    elif in_words(old) == in_words(new):
        yield Difference(place, "changed", word_diff(compact(old), compact(new)))
    else:
        yield Difference(place, "changed", word_diff(in_words(old), in_words(new)))


def out_of_order(before: Sequence[Hashable], after: Sequence[Hashable]) -> list[int]:
    """The fewest indexes of `after` that must have moved, for two orders of the same things."""
    rank = {member: index for index, member in enumerate(before)}
    steps = LCSseq.editops(list(range(len(before))), [rank[member] for member in after])
    return [step.dest_pos for step in steps if step.tag == "insert"]


def in_words(value: Json) -> str:
    """A value as an editor would read it, with no brackets or quotes."""
    if isinstance(value, dict):
        return ", ".join(f"{_spelled_out(key)}: {in_words(member)}" for key, member in value.items())
    if isinstance(value, list):
        return "; ".join(map(in_words, value))
    return value if isinstance(value, str) else "nothing" if value is None else compact(value)


def _spelled_out(key: str) -> str:
    return re.sub(r"(?<=[a-z])[A-Z]", lambda capital: " " + capital[0].lower(), key).replace("_", " ")


def _whole(value: Json, place: Place, kind: Literal["added", "removed"]) -> Difference:
    return Difference(place, kind, [Span(kind, in_words(value))])


def _list_differences(old: list[Json], new: list[Json], place: Place) -> Iterator[Difference]:
    origin = _pair_up(old, new)
    kept = set(origin.values())
    for index, member in enumerate(old):
        if index not in kept:
            yield _whole(member, (*place, index), "removed")
    for index, member in enumerate(new):
        if index in origin:
            yield from differences(old[origin[index]], member, (*place, index))
        else:
            yield _whole(member, (*place, index), "added")
    staying = sorted(origin)
    for position in out_of_order(sorted(kept), [origin[index] for index in staying]):
        index = staying[position]
        yield _move(new[index], origin[index], index, place)


def _pair_up(old: list[Json], new: list[Json]) -> dict[int, int]:
    """For each new member that has one, its old index: by content, then by id, then by position."""
    origin: dict[int, int] = {}
    for identify in (compact, _identity):
        taken = set(origin.values())
        waiting: dict[str | None, deque[int]] = defaultdict(deque)
        for index, member in enumerate(old):
            if index not in taken:
                waiting[identify(member)].append(index)
        for index, member in enumerate(new):
            if index not in origin and (candidates := waiting[identify(member)]):
                origin[index] = candidates.popleft()
    return origin


def _identity(member: Json) -> str | None:
    keys = (key for key in IDENTITY_KEYS if isinstance(member, dict) and key in member)
    return next((compact(member[key]) for key in keys), None)


def _moves(before: list[str], after: list[str], place: Place) -> Iterator[Difference]:
    for index in out_of_order(before, after):
        yield _move(after[index], before.index(after[index]), index, place)


def _move(member: Json, source: int, target: int, place: Place) -> Difference:
    name = member.get("text") or member.get("label") or member if isinstance(member, dict) else member
    text = f"{quoted(in_words(name), width=90)} moved from place {source + 1} to {target + 1}"
    return Difference(place, "moved", [Span("same", text)])
