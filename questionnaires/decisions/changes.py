"""What changed in a set's header, a definition or a table, in the words of the editor."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from closer_cms.core.canonical import Json, JsonObject, compact
from closer_cms.core.diff import Difference, Span, in_words, moved, paired, text_difference, was_now
from closer_cms.core.values import as_list, as_object
from questionnaires.decisions.display import CRITERIA_LABELS, condition_words, outcome_words, stated_range
from questionnaires.decisions.rules.grid import rows_of
from questionnaires.decisions.rules.questions import KEYS, TYPES, type_of


def header_changes(old: JsonObject, new: JsonObject) -> Iterator[Difference]:
    yield from text_difference("Id", old.get("id"), new.get("id"))
    was, now = as_object(old.get("wrapper")), as_object(new.get("wrapper"))
    for key in {**now, **was}:
        yield from text_difference(key.capitalize(), was.get(key), now.get(key))


def definition_changes(old: JsonObject, new: JsonObject) -> Iterator[Difference]:
    was, now = _facts(old), _facts(new)
    for label in {**now, **was}:
        if label in ("Id", "Type", "Range") and was.get(label) and now.get(label):
            if was[label] != now[label]:
                yield Difference((), "changed", was_now(was[label], now[label]), label)
        else:
            yield from text_difference(label, was.get(label), now.get(label))
    yield from _option_changes(old.get("definition"), new.get("definition"))


def _facts(content: JsonObject) -> JsonObject:
    """All of a definition but its options or levels."""
    definition = content.get("definition")
    if not isinstance(definition, dict):
        return {"Id": content.get("id"), "Definition": definition}
    kind, criteria = type_of(definition), definition.get("criteria")
    facts = {
        "Id": content.get("id"),
        "Type": TYPES.get(kind) or in_words(definition.get("type")),
        "Instructions": definition.get("instructions"),
    }
    if kind in CRITERIA_LABELS and isinstance(criteria, dict):
        facts |= {CRITERIA_LABELS[kind].get(key) or key: text for key, text in criteria.items()}
    elif not _options(definition):
        facts["Details"] = criteria
    if facts.get("Range"):
        facts["Range"] = stated_range(in_words(facts["Range"]))
    return facts | {f"“{key}”": value for key, value in definition.items() if key not in KEYS}


def _options(definition: Json) -> list[tuple[str, Json]]:
    """Each option or level, with its description."""
    criteria = as_object(definition).get("criteria") if type_of(definition) in ("choice", "score") else None
    return [*as_object(criteria).items(), *((in_words(level), None) for level in as_list(criteria))]


def _option_changes(old: Json, new: Json) -> Iterator[Difference]:
    was, now = _options(old), _options(new)
    origin = paired(was, now, lambda option: option[0], lambda option: compact(option[1] or option))
    old_noun, noun = ("Level" if type_of(definition) == "score" else "Option" for definition in (old, new))
    for index in sorted(set(range(len(was))) - set(origin.values())):
        yield from text_difference(old_noun, _option_words(*was[index]), None)
    for index, (name, description) in enumerate(now):
        if index not in origin:
            yield from text_difference(f"{noun} {index + 1}", None, _option_words(name, description))
            continue
        old_name, old_description = was[origin[index]]
        if old_name != name:
            yield Difference((), "changed", was_now(old_name, name), f"{noun} {index + 1}")
        yield from text_difference(f"When “{name}” applies", old_description, description)
    for index in moved(origin):
        text = f"“{now[index][0]}” moved from place {origin[index] + 1} to {index + 1}"
        yield Difference((), "moved", [Span("same", text)], f"{noun}s")


def _option_words(name: str, description: Json) -> str:
    return f"{name}: {in_words(description)}" if description else name


@dataclass(frozen=True)
class TableChange:
    """Either table may be None. Rows are counted from zero, and the last is the "otherwise" row."""

    old: Json
    new: Json

    @cached_property
    def _rows(self) -> tuple[list[JsonObject], list[JsonObject]]:
        return rows_of(self.old) if self.old else [], rows_of(self.new) if self.new else []

    @cached_property
    def _origin(self) -> dict[int, int]:
        was, now = self._rows
        origin = paired(
            was[:-1],
            now[:-1],
            compact,
            lambda row: compact(row.get("when")),
            lambda row: compact(row.get("then")),
        )
        return origin | ({len(now) - 1: len(was) - 1} if was and now else {})

    @cached_property
    def _untouched(self) -> dict[int, int]:
        was, now = self._rows
        shifted = set(moved(self._origin))
        pairs = self._origin.items()
        return {at: old for at, old in pairs if at not in shifted and compact(was[old]) == compact(now[at])}

    @property
    def old_marks(self) -> frozenset[int]:
        return frozenset(range(len(self._rows[0]))) - frozenset(self._untouched.values())

    @property
    def new_marks(self) -> frozenset[int]:
        return frozenset(range(len(self._rows[1]))) - frozenset(self._untouched)

    @property
    def differences(self) -> Iterator[Difference]:
        was, now = self._rows
        for index in sorted(set(range(len(was))) - set(self._origin.values())):
            yield from text_difference(_row_name(index, was), _row_words(was[index]), None)
        for index, row in enumerate(now):
            name = _row_name(index, now)
            if index not in self._origin:
                yield from text_difference(name, None, _row_words(row))
                continue
            old = was[self._origin[index]]
            if _row_words(old) != _row_words(row):
                when = was_now(condition_words(old), condition_words(row))
                then = was_now(outcome_words(old.get("then")), outcome_words(row.get("then")))
                lead = [Span("same", "If "), *when, Span("same", ", then ")] if "when" in row else []
                yield Difference((), "changed", [*lead, *then], name)
            yield from text_difference(f"{name}, note", old.get("note"), row.get("note"))
        for index in moved(self._origin):
            text = f"{_row_words(now[index])}: moved from place {self._origin[index] + 1} to {index + 1}"
            yield Difference((), "moved", [Span("same", text)], _row_name(index, now))


def _row_name(index: int, rows: list[JsonObject]) -> str:
    return "Otherwise" if index == len(rows) - 1 else f"Row {index + 1}"


def _row_words(row: JsonObject) -> str:
    outcome = outcome_words(row.get("then"))
    return f"If {condition_words(row)}, then {outcome}" if "when" in row else outcome
