"""A question as a row of a table, for the list, the pack's page and the proposals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from closer_cms.core.canonical import JsonObject
from closer_cms.core.diff import in_words
from closer_cms.core.values import as_list, as_object, as_text
from closer_cms.library.models import Item
from closer_cms.review.state import State
from packs.rules.questions import DAY_TAGS, TYPE_PART, TYPES, tags_of


@dataclass
class Row:
    item: Item
    state: State
    why: str = ""
    """Why it is doubtful."""

    figures: Sequence[tuple[str, str]] = ()
    access: str = ""
    """The one that is proposed, if any."""

    back_to: str = ""
    """Where saving its form leads."""

    @property
    def pk(self) -> str:
        return str(self.item.pk)

    @property
    def name(self) -> str:
        return self.item.name

    def cells(self) -> SafeString:
        """Words, type, access, depth, figures and review. Built here: a template takes several times as long."""
        item, url = self.item, reverse("packs:item", args=[self.item.pk])
        kind, access, depth = (in_words(item.content.get(key) or "") for key in ("type", "access", "depth"))
        return format_html(
            '<td class="words"><a href="{}">{}</a><div>{}</div><small>{}</small>{}</td>'
            '<td>{}</td><td>{}</td><td>{}</td>{}<td><span class="badge {}">{}</span></td>',
            f"{url}?{urlencode({'next': self.back_to})}" if self.back_to else url,
            item,
            answers_of(item.content),
            " · ".join(filter(None, self._notes())),
            self.why and format_html('<div class="why">{}</div>', self.why),
            TYPES.get(kind, kind),
            (self.access or access).title(),
            depth.title(),
            format_html_join("", '<td class="figure" data-name="{}">{}</td>', self.figures),
            self.state.value,
            self.state.label,
        )

    def _notes(self) -> Iterator[str]:
        item = self.item
        yield from (item.key, item.group.title())
        if not item.is_live:
            yield "On the bench" if not item.is_removed else "Retired" if item.has_shipped else "Deleted"
        yield from (f"#{tag}" for tag in tags_of(item.content) if tag not in DAY_TAGS.values())


def answers_of(question: JsonObject) -> str:
    """What a couple can answer, in one line."""
    part = TYPE_PART.get(as_text(question.get("type")))
    if part == "options":
        return " · ".join(as_text(as_object(option).get("text")) for option in as_list(question.get(part)))
    held = {key: in_words(value) for key, value in as_object(question.get(part or "")).items()}
    if part == "scale":
        return " … ".join(f"{held.get(end, '')} {held.get(f'{end}_label', '')}" for end in ("min", "max"))
    return f"Up to {held['max_length']} characters" if "max_length" in held else ""
