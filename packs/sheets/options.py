"""Which stored option each option cell stands for. Apps store answers under option ids, so these must hold."""

from collections.abc import Callable
from dataclasses import dataclass

from rapidfuzz import fuzz

from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.values import as_text
from packs.rules.questions import plain_text

REWORDED = 70  # the least likeness, of 100, at which a text counts as another one reworded


@dataclass(frozen=True)
class Slot:
    index: int
    text: Json
    id: Json
    has_id_cell: bool


def matched(slots: list[Slot], stored: list[JsonObject]) -> list[JsonObject]:
    """People move texts and leave the id cells behind, so an unchanged text outranks the id beside it."""
    unclaimed = dict(enumerate(stored))
    origins: dict[int, JsonObject] = {}
    tests: list[Callable[[Slot, int, JsonObject], float]] = [_same_text, _same_id, _likeness, _same_place]
    for test in tests:
        pairs = [
            (test(slot, index, option), slot.index, index)
            for slot in slots
            for index, option in unclaimed.items()
        ]
        for score, slot_index, index in sorted(pairs, key=lambda pair: -pair[0]):
            if score and slot_index not in origins and index in unclaimed:
                origins[slot_index] = unclaimed.pop(index)

    stored_ids = [option.get("id") for option in stored]
    options = []
    for slot in slots:
        option = {**origins.get(slot.index, {}), "text": slot.text}
        is_new_id = slot.id is not None and slot.id not in stored_ids
        options.append({**option, "id": slot.id} if is_new_id else option)
    return options


def _same_text(slot: Slot, index: int, option: JsonObject) -> float:
    return plain_text(as_text(slot.text)) == plain_text(as_text(option.get("text")))


def _same_id(slot: Slot, index: int, option: JsonObject) -> float:
    return slot.has_id_cell and slot.id is not None and slot.id == option.get("id")


def _likeness(slot: Slot, index: int, option: JsonObject) -> float:
    if slot.has_id_cell and slot.id is None:  # an emptied id cell asks for a new option
        return 0
    return fuzz.WRatio(
        as_text(slot.text).casefold(), as_text(option.get("text")).casefold(), score_cutoff=REWORDED
    )


def _same_place(slot: Slot, index: int, option: JsonObject) -> float:
    return not slot.has_id_cell and slot.index == index
