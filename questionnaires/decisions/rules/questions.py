"""One question: its checks and its canonical form. Inputs and helpers are declared in the same shape."""

import unicodedata
from collections.abc import Callable, Iterator

from closer_cms.core import limits
from closer_cms.core.canonical import Json, JsonObject, KeyOrder, sort_keys
from closer_cms.core.findings import Finding
from closer_cms.core.values import as_object, as_text, is_filled, listed, quoted
from questionnaires.decisions.rules import rulebook
from questionnaires.decisions.rules.content import (
    canonical_content,
    content_text,
    is_structured,
    says_something,
)
from questionnaires.decisions.rules.ranges import Unfit, parse_range

TYPES = {
    "noul": "Yes or no",
    "choice": "Choice",
    "score": "Score",
    "number": "Number",
    "date": "Date",
}
ALIASES = {"choice": "options", "score": "levels"}
KEYS = ("type", "instructions", "criteria")
CRITERIA_ORDER = {"noul": KeyOrder(("true", "false")), "number": KeyOrder(("unit", "range"))}


def type_of(question: Json) -> str:
    """The question's type, or "" where it has none of the five."""
    name = as_text(as_object(question).get("type"))
    return name if name in TYPES else ""


def criteria_key(question: JsonObject) -> str:
    alias = ALIASES.get(type_of(question), "criteria")
    return alias if alias in question and "criteria" not in question else "criteria"


def criteria_of(question: JsonObject) -> Json:
    return question.get(criteria_key(question))


def is_id(name: str) -> bool:
    starts_well = name[:1].isalpha() or name.startswith("_")
    return starts_well and all(map(_may_follow, name))


def _may_follow(sign: str) -> bool:
    """Many scripts write vowels and tones as combining marks, and some shape letters with the two joiners."""
    return sign.isalpha() or sign in "0123456789_ \u200c\u200d" or unicodedata.category(sign) in ("Mn", "Mc")


def canonical_question(question: Json) -> Json:
    if not isinstance(question, dict):
        return sort_keys(question)
    kind, key = type_of(question), criteria_key(question)
    order = KeyOrder(
        KEYS,
        inside={
            "instructions": canonical_content,
            "criteria": _canonical_options if kind == "choice" else CRITERIA_ORDER.get(kind, sort_keys),
        },
    )
    return order({"criteria" if name == key else name: value for name, value in question.items()})


def _canonical_options(options: Json) -> Json:
    if isinstance(options, dict):
        return {name: sort_keys(description) for name, description in options.items()}
    names_only = isinstance(options, list) and all(isinstance(name, str) for name in options)
    if names_only and len(set(options)) == len(options):
        return dict.fromkeys(options)
    return sort_keys(options)


def check_question(name: str, question: Json) -> Iterator[Finding]:
    """Findings with places inside the question."""
    yield from check_declaration(name, question)
    if isinstance(question, dict) and question.get("instructions") is None:
        yield rulebook.INSTRUCTIONS.at(
            ("instructions",), f"{quoted(name)} has no instructions. Say what is to be decided."
        )


def check_declaration(name: str, question: Json) -> Iterator[Finding]:
    """All that holds for inputs and helpers too, which may go without instructions."""
    if not is_id(name) or len(name) > limits.ID_LENGTH:
        yield rulebook.ID.at(
            (),
            f"{quoted(name)} cannot be an id. Use up to {limits.ID_LENGTH} letters, digits, underscores "
            "and spaces, and start with a letter or an underscore.",
        )
    if not isinstance(question, dict):
        yield rulebook.TYPE.at((), f"{quoted(name)} is not a question. Give it a type and instructions.")
        return
    instructions = question.get("instructions")
    if instructions is not None and not says_something(instructions):
        yield rulebook.INSTRUCTIONS.at(
            ("instructions",),
            f"The instructions of {quoted(name)} say nothing. Say what is to be decided.",
        )
    if not (kind := type_of(question)):
        given = f"the unknown type {quoted(question['type'])}" if "type" in question else "no type"
        yield rulebook.TYPE.at(("type",), f"{quoted(name)} has {given}. Choose {listed(TYPES, 'or')}.")
        return
    alias = ALIASES.get(kind, "criteria")
    if alias != criteria_key(question) and alias in question:
        yield rulebook.CRITERIA.at((alias,), f"{quoted(name)} has both criteria and {alias}. Keep one.")
    for finding in CRITERIA_CHECKS[kind](criteria_of(question)):
        yield finding.under(criteria_key(question))
    for key in question:
        if key not in (*KEYS, alias):
            yield _unknown_key(key)


def _unknown_key(key: str) -> Finding:
    return rulebook.UNKNOWN_KEY.at(
        (key,), f"{quoted(key)} is no part of this type of question. It is kept, but a service may refuse it."
    )


def _check_description(key: str, description: Json) -> Iterator[Finding]:
    if not (description is None or isinstance(description, str) or is_structured(description)):
        yield rulebook.CRITERIA.at(
            (key,), f"The description of {quoted(key)} is not text. Write it in words."
        )


def _check_noul(criteria: Json) -> Iterator[Finding]:
    if not isinstance(criteria, dict | None):
        yield rulebook.CRITERIA.at((), "Describe a yes under “true” and a no under “false”, or neither.")
    for key, description in as_object(criteria).items():
        if key not in ("true", "false"):
            yield rulebook.CRITERIA.at(
                (key,), f"A yes-or-no question has no answer {quoted(key)}. Describe “true” or “false”."
            )
        yield from _check_description(key, description)


def _check_choice(options: Json) -> Iterator[Finding]:
    if not options or not is_structured(options):
        yield rulebook.CRITERIA.at((), "A choice needs options. Add at least one.")
    elif isinstance(options, list):
        yield from _check_distinct(options, "option", is_filled)
    else:
        for name, description in options.items():
            if not is_filled(name):
                yield rulebook.CRITERIA.at((name,), "An option has no name. Name it or remove it.")
            yield from _check_description(name, description)


def _check_score(levels: Json) -> Iterator[Finding]:
    if not isinstance(levels, list) or len(levels) < 2:
        yield rulebook.CRITERIA.at((), "A score needs a list of two or more levels, from low to high.")
    else:
        yield from _check_distinct(levels, "level", says_something)


def _check_distinct(members: list[Json], noun: str, is_sound: Callable[[Json], bool]) -> Iterator[Finding]:
    seen = set()
    for index, member in enumerate(members):
        text = content_text(member)
        if not is_sound(member):
            yield rulebook.CRITERIA.at(
                (index,), f"{noun.capitalize()} {index + 1} is blank or not text. Write it or remove it."
            )
        elif text in seen:
            yield rulebook.CRITERIA.at((index,), f"The {noun} {quoted(text)} is there twice. Keep one.")
        seen.add(text)


def _check_number(criteria: Json) -> Iterator[Finding]:
    if not isinstance(criteria, dict | None):
        yield rulebook.CRITERIA.at((), "A number's criteria are a unit and a range. Give those, or nothing.")
    criteria = as_object(criteria)
    if not isinstance(criteria.get("unit"), str | None):
        yield rulebook.CRITERIA.at(("unit",), "The unit is not text. Write it as a word, such as days.")
    if criteria.get("range") is not None:
        try:
            parse_range(content_text(criteria["range"]))
        except Unfit as fault:
            yield rulebook.RANGE.at(("range",), str(fault))
    yield from (_unknown_key(key) for key in criteria if key not in ("unit", "range"))


def _check_date(criteria: Json) -> Iterator[Finding]:
    if not isinstance(criteria, dict | str | None):
        yield rulebook.CRITERIA.at((), "A date has no options, levels or range. Remove its criteria.")


CRITERIA_CHECKS: dict[str, Callable[[Json], Iterator[Finding]]] = {
    "noul": _check_noul,
    "choice": _check_choice,
    "score": _check_score,
    "number": _check_number,
    "date": _check_date,
}
