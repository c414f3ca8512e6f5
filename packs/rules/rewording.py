"""Finds the shipped options that an edit gives unrelated words. Only a person knows what was meant."""

from collections.abc import Mapping
from dataclasses import dataclass

from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.likeness import match_answers, same_answer
from closer_cms.core.values import as_list, as_object, as_text


@dataclass(frozen=True)
class Rewording:
    index: int
    """Among the edited question's options."""

    key: str
    shipped_text: str
    text: str
    resembles: tuple[str, str] | None
    """The id and text of another shipped option that has these words, as after a swap."""


def doubtful_rewordings(shipped: Json, stored: JsonObject, edited: JsonObject) -> list[Rewording]:
    in_app, before = _texts_by_id(shipped), _texts_by_id(stored)
    options = [as_object(option) for option in as_list(edited.get("options"))]
    texts, known = [as_text(option.get("text")) for option in options], list(in_app.items())
    found = []
    for index, match in enumerate(match_answers(list(in_app.values()), texts)):
        key, text = as_text(options[index].get("id")), texts[index]
        resembles = None if match is None else known[match]
        if key not in in_app or not text.strip() or text == before.get(key):
            continue
        if resembles and resembles[0] == key:
            continue
        # Somebody has already vouched for stored words that are unlike the shipped ones.
        is_vouched = key in before and not same_answer(in_app[key], before[key])
        if not (is_vouched and same_answer(before[key], text)):
            found.append(Rewording(index, key, in_app[key], text, resembles))
    return found


def with_ids(question: JsonObject, ids: Mapping[int, str]) -> JsonObject:
    """The question with these ids on the options at these indexes. An empty id is made anew on saving."""
    options = enumerate(as_list(question.get("options")))
    changed = [option | {"id": ids[index]} if index in ids else option for index, option in options]
    return question | {"options": changed} if ids else question


def _texts_by_id(question: Json) -> dict[str, str]:
    options = map(as_object, as_list(as_object(question).get("options")))
    return {key: as_text(option.get("text")) for option in options if (key := as_text(option.get("id")))}
