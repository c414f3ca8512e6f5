"""Selects that leave judging to the rules, and stay quick with 2,000 questions to choose from."""

from html import escape
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from closer_cms.site.forms import with_stored


class LongSelect(forms.Select):
    """The stock widget renders a template for each choice, which takes a hundred times as long."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = "" if value is None else str(value)
        options = "".join(
            f'<option value="{escape(str(choice))}"{" selected" * (str(choice) == chosen)}>'
            f"{escape(str(label))}</option>"
            for choice, label in self.choices
        )
        attributes = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html('<select name="{}"{}>{}</select>', name, attributes, mark_safe(options))


class Choice(forms.CharField):
    """A select that leaves it to the rules to say what is wrong with a value."""

    widget = LongSelect

    def __init__(self, *, required: bool = False, **kwargs: Any) -> None:
        super().__init__(required=required, strip=False, **kwargs)


def offer(field: forms.BoundField, choices: dict[str, str], blank: str = "") -> None:
    value = field.value()
    nothing = [("", blank or "Choose…")] if blank or not value else []
    field.field.widget.choices = with_stored([*nothing, *choices.items()], value)
