"""Asks whether a shipped option with unrelated words is the same answer or a new one.

The form, the grid and find-and-replace all ask this way, with packs/option_identity.html.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from closer_cms.core.canonical import JsonObject, digest
from closer_cms.library.models import Item
from packs.rules.rewording import Rewording, doubtful_rewordings, with_ids

UNDECIDED = "An option that has shipped has quite different words. Say what you meant, then save again."


@dataclass(frozen=True)
class OptionQuestion:
    rewording: Rewording
    name: str
    """Of its radio buttons. It changes with the words, so that an answer never outlives them."""

    chosen: str

    @property
    def ids(self) -> dict[str, str]:
        """The id that each answer gives the option."""
        moved = {"moved": self.rewording.resembles[0]} if self.rewording.resembles else {}
        return {"same": self.rewording.key, "new": "", **moved}


class OptionCheck:
    def __init__(self, item: Item | None, edited: JsonObject, posted: Mapping[str, Any]) -> None:
        self.edited = edited
        self.questions: list[OptionQuestion] = []
        if item and item.has_shipped:
            for rewording in doubtful_rewordings(item.shipped, item.content, edited):
                name = f"meant-{item.pk}-{digest([rewording.key, rewording.text])[:12]}"
                self.questions.append(OptionQuestion(rewording, name, posted.get(name, "")))

    @property
    def is_decided(self) -> bool:
        return all(question.chosen in question.ids for question in self.questions)

    def content(self) -> JsonObject:
        """The edited question, with the ids that were decided on."""
        decided = (question for question in self.questions if question.chosen in question.ids)
        return with_ids(self.edited, {each.rewording.index: each.ids[each.chosen] for each in decided})
