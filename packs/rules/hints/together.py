"""Hints that compare the questions of a pack with each other."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from closer_cms.core.findings import Finding
from closer_cms.core.values import counted, quoted
from packs.rules.hints import book
from packs.rules.hints.prompts import Prompt
from packs.rules.hints.wording import TextPair, WordingIndex, pair_of, text_hash
from packs.rules.hints.words import words_in
from packs.rules.questions import plain_text

Key = TypeVar("Key", bound=Hashable)

OPENER_WORDS = 3
OPENER_SHARE = 0.1
OPENER_ALWAYS_FINE = 4


def hints_between(prompts: Sequence[Prompt], dismissed: Container[TextPair]) -> list[Finding]:
    return [*_same_options(prompts), *_repeated_openers(prompts), *_near_duplicates(prompts, dismissed)]


def _indexes_by(keys: Iterable[Key]) -> dict[Key, list[int]]:
    indexes = defaultdict(list)
    for index, key in enumerate(keys):
        indexes[key].append(index)
    return indexes


def _named(prompt: Prompt) -> str:
    return f"{quoted(prompt.text, 90)} ({prompt.id})" if prompt.id else quoted(prompt.text, 90)


def _same_options(prompts: Sequence[Prompt]) -> Iterator[Finding]:
    offers = (frozenset(map(plain_text, prompt.options)) - {""} for prompt in prompts)
    for options, indexes in _indexes_by(offers).items():
        if len(options) < 2 or len(indexes) < 2:
            continue
        more = f" and {counted(len(indexes) - 2, 'more question')}" if len(indexes) > 2 else ""
        for index in indexes:
            other = prompts[indexes[1] if index == indexes[0] else indexes[0]]
            yield book.SAME_OPTIONS.at(
                (index, "options"), f"These are also the options of {_named(other)}{more}. Write fresh ones."
            )


def _repeated_openers(prompts: Sequence[Prompt]) -> Iterator[Finding]:
    """Only the uses past an opener's fair share are flagged: rewording those is enough."""
    days = _indexes_by(prompt.day for prompt in prompts)
    openers = ((prompt.day, *words_in(prompt.text)[:OPENER_WORDS]) for prompt in prompts)
    for (day, *opener), indexes in _indexes_by(openers).items():
        if len(opener) < OPENER_WORDS:
            continue
        fair_share = max(OPENER_ALWAYS_FINE, int(len(days[day]) * OPENER_SHARE))
        among = f"{len(days[day]):,} {day.title()}".strip()
        for index in indexes[fair_share:]:
            yield book.REPEATED_OPENER.at(
                (index, "text"),
                f"{len(indexes):,} of {among} questions begin with "
                f"{quoted(' '.join(opener).capitalize())}. Find another way in.",
            )


def _near_duplicates(prompts: Sequence[Prompt], dismissed: Container[TextPair]) -> Iterator[Finding]:
    texts = _indexes_by(prompt.text for prompt in prompts)
    wording = WordingIndex(texts)
    for text, indexes in texts.items():
        others = (
            other
            for other, _ in wording.near(text, limit=4)
            if plain_text(other)
            != plain_text(text)  # an exact repeat is an error, which another rule reports
            and pair_of(text_hash(text), text_hash(other)) not in dismissed
        )
        if other := next(others, None):
            message = f"This is nearly the same as {_named(prompts[texts[other][0]])}. Keep the better one."
            yield from (book.NEAR_DUPLICATE.at((index, "text"), message) for index in indexes)


def hints_across(packs: Mapping[str, Sequence[Prompt]]) -> Iterator[Finding]:
    holders: dict[str, dict[str, Prompt]] = defaultdict(dict)
    for name, prompts in packs.items():
        for prompt in prompts:
            holders[prompt.text].setdefault(name, prompt)
    wording = WordingIndex(holders)
    for name, prompts in packs.items():
        for index, prompt in enumerate(prompts):
            elsewhere = (
                f"{_named(other)} in {other_name}"
                for text, _ in wording.near(prompt.text, limit=8)
                for other_name, other in holders[text].items()
                if other_name != name
            )
            if twin := next(elsewhere, None):
                message = f"This is nearly the same as {twin}. Keep the better one."
                yield book.NEAR_DUPLICATE.at((name, index, "text"), message)
