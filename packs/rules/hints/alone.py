"""Hints that need one question only."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from closer_cms.core.findings import Finding, Place
from closer_cms.core.garbling import garbled
from closer_cms.core.values import quoted
from packs.rules.hints import book
from packs.rules.hints.prompts import Prompt
from packs.rules.hints.wording import stem
from packs.rules.hints.words import WordLists, phrase_in, words_in
from packs.rules.questions import plain_text

TEXT = ("text",)

# People read about four words a second. A this-or-that gets half the time: it is meant to be a reflex.
DAILY_WORDS = 40
THIS_OR_THAT_WORDS = 20

UNEVEN_TIMES = 2
UNEVEN_CHARACTERS = 20

FILLERS = frozenset(words_in("a an the some and of to at just"))
ME, YOU = frozenset(words_in("i me my mine")), frozenset(words_in("you your yours"))
TURNS_THE_SENSE = frozenset(words_in("no not never don't without nothing less more half pretend fake"))

TWO_CHOICES = re.compile(r"\S.*(\b(or|vs|versus)\b|/).*[^\s?.!]", re.IGNORECASE | re.DOTALL)
TWO_MEASURES = re.compile(
    r"""\bhow\ (?!much\b)\w+\ and\ \w+                               # how calm and close
      | \band\ (how|do|does|are|is|our|your|my)\b                    # our talks and our dates
      | \b\w{3,}ing\ and\ \w{3,}ing\b                                # cooking and hiking
      | \b(are|with|about|our|both)\ (?!(you|me|i)\b)\w+\ and\ \w+   # are trust and romance
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=4096)
def hints_on(prompt: Prompt, words: WordLists) -> tuple[Finding, ...]:
    return (
        *_chores(prompt, words),
        *_therapy(prompt, words),
        *_slow(prompt),
        *_uneven_options(prompt),
        *_overlapping_options(prompt),
        *_multi_prompt(prompt, words),
        *_scale_wording(prompt, words),
        *_this_or_that(prompt),
        *_team_words(prompt, words),
        *(hint for place, text in prompt.texts.items() for hint in garbled(place, text)),
    )


def _option(index: int) -> Place:
    return ("options", index, "text")


def _chores(prompt: Prompt, words: WordLists) -> Iterator[Finding]:
    for index, option in enumerate(prompt.options if prompt.daily else ()):
        if phrase_in(option, words.chores) and not phrase_in(option, words.not_chores):
            yield book.CHORES.at(
                _option(index),
                f"{quoted(option)} sounds like a chore. Offer something to look forward to, "
                "or make a game of it.",
            )


def _therapy(prompt: Prompt, words: WordLists) -> Iterator[Finding]:
    options = [(_option(index), option) for index, option in enumerate(prompt.options)]
    for place, text in [(TEXT, prompt.text), *options]:
        if phrase := phrase_in(text, words.therapy):
            yield book.THERAPY.at(
                place, f"{quoted(phrase)} sounds like a worksheet. Say it as you would across a table."
            )


def _slow(prompt: Prompt) -> Iterator[Finding]:
    if prompt.daily or prompt.type == "this_or_that":
        most = THIS_OR_THAT_WORDS if prompt.type == "this_or_that" else DAILY_WORDS
        count = len(words_in(" ".join([prompt.text, *prompt.options])))
        if count > most:
            yield book.SLOW.at(
                TEXT, f"There are {count} words to read before picking. Trim it to {most} or fewer."
            )


def _uneven_options(prompt: Prompt) -> Iterator[Finding]:
    lengths = sorted((len(text), index) for index, text in enumerate(map(str.strip, prompt.options)) if text)
    if len(lengths) > 2:
        (runner_up, _), (longest, index) = lengths[-2:]
        if longest >= max(runner_up * UNEVEN_TIMES, runner_up + UNEVEN_CHARACTERS):
            yield book.UNEVEN_OPTIONS.at(
                _option(index),
                f"{quoted(prompt.options[index])} is much longer than the other options, so it draws "
                "the eye. Shorten it.",
            )


def _overlapping_options(prompt: Prompt) -> Iterator[Finding]:
    said = [[word for word in words_in(option) if word not in FILLERS] for option in prompt.options]
    for first, second in combinations(range(len(said)), 2):
        one, other = prompt.options[first], prompt.options[second]
        # An exact repeat is an error, which another rule reports.
        if _overlap(said[first], said[second]) and plain_text(one) != plain_text(other):
            yield book.OVERLAPPING_OPTIONS.at(
                _option(second),
                f"{quoted(other)} says nearly the same as {quoted(one)}. Change one of them.",
            )


def _overlap(one: list[str], other: list[str]) -> bool:
    """Whether two options are the same words, give or take one that changes little."""
    shorter, longer = sorted(({*map(stem, one)}, {*map(stem, other)}), key=len)
    if not shorter or not shorter <= longer:
        return False
    if ME.intersection(one) and YOU.intersection(one):  # “I cook, you pour” is not “You cook, I pour”
        return one == other
    extra = {*one} ^ {*other}
    if extra & TURNS_THE_SENSE or any(map(str.isdigit, extra)):
        return False
    return len(longer) - len(shorter) <= (1 if len(shorter) > 1 else 0)


def _multi_prompt(prompt: Prompt, words: WordLists) -> Iterator[Finding]:
    phrase = prompt.type == "multi_choice" and phrase_in(prompt.text, words.one_answer)
    if phrase and not phrase_in(prompt.text, words.many_answers):
        yield book.MULTI_PROMPT.at(
            TEXT,
            f"{quoted(phrase)} asks for one answer, but people can tick several. "
            "Reword it, or make it a single choice.",
        )


def _scale_wording(prompt: Prompt, words: WordLists) -> Iterator[Finding]:
    if prompt.type != "scale":
        return
    if phrase_in(prompt.low_label, words.shaming):
        yield book.SCALE_WORDING.at(
            ("scale", "min_label"),
            f"{quoted(prompt.low_label)} is hard to pick with a partner watching. Make the low end gentle.",
        )
    if TWO_MEASURES.search(" ".join(words_in(prompt.text))) or len(re.findall(r"\w\?", prompt.text)) > 1:
        yield book.SCALE_WORDING.at(TEXT, "This seems to ask two things, and a scale answers one. Keep one.")


def _this_or_that(prompt: Prompt) -> Iterator[Finding]:
    if prompt.type == "this_or_that" and prompt.text.strip() and not TWO_CHOICES.match(prompt.text.strip()):
        yield book.THIS_OR_THAT.at(
            TEXT, "The text is all that people see. Name both choices in it, as in “Sunrise or sunset?”"
        )


def _team_words(prompt: Prompt, words: WordLists) -> Iterator[Finding]:
    for own in words.own:
        for place, text in prompt.texts.items():
            if phrase := phrase_in(text, own.phrases):
                yield book.TEAM_WORDS.at(
                    place, f"{quoted(phrase)} is on the list {quoted(own.name)}. {own.message}"
                )
