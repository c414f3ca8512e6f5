"""How each kind of column is written and read. Rendering survives the faulty content of a pack in repair."""

import re
from collections.abc import Mapping
from typing import Any

from import_export.widgets import Widget

from closer_cms.core.canonical import Json
from closer_cms.core.diff import in_words
from closer_cms.core.values import is_whole, quoted
from packs.rules.questions import split_tags
from packs.sheets.cells import ShownNumber, folded

# Three digits after a point or comma are left out: 1.000 is one to some people and a thousand to others.
NUMBER = re.compile(r"[+-]?\d{1,15}(\.(?!\d{3}$)\d{1,15})?(e[+-]?\d\d?)?", re.IGNORECASE)


def whole_number(text: str) -> int | None:
    if isinstance(text, ShownNumber):
        return int(text.value) if abs(text.value) < 10**15 and text.value % 1 == 0 else None
    plain = text.replace("−", "-").replace(",", ".")
    return int(float(plain)) if NUMBER.fullmatch(plain) and float(plain).is_integer() else None


class TextWidget(Widget):
    """An empty cell is None: the question has no such key."""

    def clean(self, value: str, row: Any = None, **kwargs: Any) -> Json:
        return self.read(value) if value else None

    def read(self, text: str) -> Json:
        return str(text)

    def render(self, value: Json, obj: Any = None, **kwargs: Any) -> str | int:
        return "" if value is None else in_words(value)


class ChoiceWidget(TextWidget):
    """Takes a value or its label in any case and spacing. Any other text is left for the rules to refuse."""

    def __init__(self, labels: Mapping[str, str]) -> None:
        super().__init__()
        self.values = {folded(name): value for value, label in labels.items() for name in (value, label)}

    def read(self, text: str) -> Json:
        return self.values.get(folded(text), text)


class DepthWidget(ChoiceWidget):
    def read(self, text: str) -> Json:
        number = whole_number(text)
        return super().read(text) if number is None else number


class WholeNumberWidget(TextWidget):
    def read(self, text: str) -> int:
        if (number := whole_number(text)) is not None:
            return number
        raise ValueError(f"{quoted(text)} is not a plain whole number. Write digits only, such as 5 or 1000.")

    def render(self, value: Json, obj: Any = None, **kwargs: Any) -> str | int:
        return value if is_whole(value) and abs(value) < 10**15 else super().render(value)


class TagsWidget(TextWidget):
    def clean(self, value: str, row: Any = None, **kwargs: Any) -> list[str]:
        return split_tags(value)

    def render(self, value: Json, obj: Any = None, **kwargs: Any) -> str | int:
        return ", ".join(map(in_words, value)) if isinstance(value, list) else super().render(value)
