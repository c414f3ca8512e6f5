"""What changed in a questionnaire's header or in a question, in the words of the editor."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import zip_longest

from closer_cms.core.canonical import JsonObject, compact
from closer_cms.core.diff import Difference, Span, moved, paired, text_difference, was_now
from closer_cms.core.values import quoted
from questionnaires.cuddler.rules.editor import GUIDANCE_KEYS, to_editor
from questionnaires.cuddler.rules.routing import FINISH, Question, Route
from questionnaires.cuddler.rules.schema import unknown_fields

Titles = Mapping[str, str]
"""Questions' titles by their ids. One that is missing is named by its id."""


def header_changes(old: JsonObject, new: JsonObject, titles: Titles) -> Iterator[Difference]:
    for key, label in [("title", "Title"), ("summary", "Summary"), ("instructions", "Instructions")]:
        yield from text_difference(label, old.get(key), new.get(key))
    yield from _replaced("Id", *(str(header.get("questionnaireId", "")) for header in (old, new)))
    starts = [str(header.get("entryQuestionId", "")) for header in (old, new)]
    if starts[0] != starts[1]:
        yield from _replaced("First question", *(_named(id, titles) if id else "" for id in starts))
    yield from _unknown(old, new)


def question_changes(old: JsonObject, new: JsonObject, titles: Titles) -> Iterator[Difference]:
    was, now, before, after = Question(old), Question(new), to_editor(old), to_editor(new)
    yield from text_difference("Title", before["title"], after["title"])
    yield from text_difference("Summary", before["summary"], after["summary"])
    yield from _replaced("Answer type", was.type_name, now.type_name)
    yield from _replaced("Id", was.id, now.id)
    yield from _replaced("Output key", was.output_key, now.output_key)
    yield from _option_changes(before["options"], after["options"])
    yield from RouteChanges(was, now).differences(titles)
    yield from _conversation_changes(before["conversation"], after["conversation"])
    entries = zip_longest(before["guidance"], after["guidance"], fillvalue=dict.fromkeys(GUIDANCE_KEYS, ""))
    for number, (one, other) in enumerate(entries, start=1):
        for key in GUIDANCE_KEYS:
            yield from text_difference(f"AI guidance {number}, {key}", one.get(key), other.get(key))
    yield from _unknown(old, new)


class RouteChanges:
    def __init__(self, old: Question, new: Question) -> None:
        self.old, self.new = old.routes, new.routes

    @cached_property
    def _origin(self) -> dict[int, int]:
        rules = paired(
            self.old[:-1], self.new[:-1], _meaning, _condition, lambda route: route.target, lambda route: None
        )
        return rules | {len(self.new) - 1: len(self.old) - 1}

    @property
    def has_any(self) -> bool:
        return list(map(_meaning, self.old)) != list(map(_meaning, self.new))

    @property
    def changed(self) -> set[int | None]:
        """The numbers of the routes that are new, have moved, or differ."""
        shifted = moved(self._origin)
        return {
            route.number
            for at, route in enumerate(self.new)
            if at not in self._origin
            or at in shifted
            or _meaning(route) != _meaning(self.old[self._origin[at]])
        }

    def differences(self, titles: Titles) -> Iterator[Difference]:
        for at in sorted(set(range(len(self.old))) - set(self._origin.values())):
            yield from text_difference(_label(self.old[at]), _sentence(self.old[at], titles), None)
        for at, route in enumerate(self.new):
            if at not in self._origin:
                yield from text_difference(_label(route), None, _sentence(route, titles))
                continue
            old = self.old[self._origin[at]]
            if _meaning(old) != _meaning(route) and (spans := _route_spans(old, route, titles)):
                yield Difference((), "changed", spans, _label(route))
        for at in moved(self._origin):
            text = f"{_sentence(self.new[at], titles)}: moved from place {self._origin[at] + 1} to {at + 1}"
            yield Difference((), "moved", [Span("same", text)], _label(self.new[at]))


def _condition(route: Route) -> str:
    return compact([route.condition.operator, route.condition.value])


def _meaning(route: Route) -> tuple[str, str]:
    return _condition(route), route.target


def _label(route: Route) -> str:
    return f"Rule {route.number}" if route.number else "If no rule fits" if route.source.rules else "Next"


def _named(id: str, titles: Titles) -> str:
    return quoted(titles.get(id) or id)


def _onward(route: Route, titles: Titles) -> str:
    if route.target == FINISH:
        return "finish"
    return f"go to {_named(route.target, titles)}" if route.target else "go nowhere"


def _sentence(route: Route, titles: Titles) -> str:
    return f"If the answer {route.words}, {_onward(route, titles)}"


def _route_spans(old: Route, new: Route, titles: Titles) -> list[Span]:
    """Empty where both read alike, as when a rule has only followed its option's new value."""
    ends = [_onward(route, titles) for route in (old, new)]
    if old.target != new.target and ends[0] == ends[1]:  # two questions share a title
        ends = [_onward(route, {}) for route in (old, new)]
    if not new.number:
        return was_now(*ends)
    if (old.words, old.target) == (new.words, new.target):
        return []
    lead = "is " if old.words.startswith("is ") and new.words.startswith("is ") else ""
    when = was_now(old.words.removeprefix(lead), new.words.removeprefix(lead))
    return [Span("same", f"If the answer {lead}"), *when, Span("same", ", "), *was_now(*ends)]


def _replaced(label: str, old: str, new: str) -> Iterator[Difference]:
    if old != new:
        yield Difference((), "changed", was_now(old or "none", new or "none"), label)


def _option_changes(old: list[JsonObject], new: list[JsonObject]) -> Iterator[Difference]:
    origin = paired(old, new, lambda option: option["value"], lambda option: option["label"])
    for at in sorted(set(range(len(old))) - set(origin.values())):
        yield from text_difference(f"Option {at + 1}", _option_words(old[at]), None)
    for at, option in enumerate(new):
        name = f"Option {at + 1}"
        if at not in origin:
            yield from text_difference(name, None, _option_words(option))
            continue
        was = old[origin[at]]
        yield from text_difference(name, was["label"], option["label"])
        yield from _replaced(f"{name}, stored value", was["value"], option["value"])
        yield from text_difference(f"{name}, description", was["description"], option["description"])
    for at in moved(origin):
        text = f"{quoted(new[at]['label'])} moved from place {origin[at] + 1} to {at + 1}"
        yield Difference((), "moved", [Span("same", text)], "Options")


def _option_words(option: JsonObject) -> str:
    stored = f", stored as {option['value']}" if option["value"] != option["label"] else ""
    return option["label"] + stored + (f": {option['description']}" if option["description"] else "")


def _conversation_changes(old: list[JsonObject], new: list[JsonObject]) -> Iterator[Difference]:
    absent: JsonObject = {"messages": []}
    for number, records in enumerate(zip_longest(old, new, fillvalue=absent), start=1):
        was, now = (
            [f"{message['role'].capitalize()}: {message['content']}" for message in record["messages"]]
            for record in records
        )
        yield from text_difference(f"Conversation {number}", "\n".join(was), "\n".join(now))


def _unknown(old: JsonObject, new: JsonObject) -> Iterator[Difference]:
    """Only an import to repair has fields that Cuddler lacks."""
    was, now = unknown_fields(old), unknown_fields(new)
    for key in {**was, **now}:
        yield from text_difference(f"The field {quoted(key)}", was.get(key), now.get(key))
