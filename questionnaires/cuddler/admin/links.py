"""What leads to a question in its questionnaire."""

from dataclasses import dataclass

from closer_cms.library.contents import Contents
from closer_cms.library.models import Item
from questionnaires.cuddler.rules.routing import Route
from questionnaires.cuddler.stored import questionnaire_of


@dataclass(frozen=True)
class Arrivals:
    is_entry: bool
    routes: list[tuple[Item, Route]]
    """Each with the question that it belongs to."""

    @classmethod
    def at(cls, question: Item, contents: Contents) -> "Arrivals":
        questionnaire, items = questionnaire_of(contents), contents.live
        routes = [(items[route.source.index], route) for route in questionnaire.routes_to(question.key)]
        return cls(questionnaire.entry_id == question.key, routes)
