"""Writing questions. Each action keeps the routes joined up."""

from closer_cms.accounts.roles import Actor
from closer_cms.core.canonical import JsonObject
from closer_cms.core.refusals import Refused, Stale
from closer_cms.library.actions.edit import editing
from closer_cms.library.draft import Draft
from closer_cms.library.models import Document, Item
from questionnaires.cuddler.rules.drafting import (
    copied,
    default_of,
    rerouted,
    started,
    starting_at,
    with_default,
)
from questionnaires.cuddler.rules.flow import Flow
from questionnaires.cuddler.rules.routing import FINISH, Question
from questionnaires.cuddler.stored import errors_in, questionnaire_of


def add_question(actor: Actor, document: Document, content: JsonObject, after: Item | None = None) -> Item:
    """`after` then leads to the new question, which by default leads on to where `after` did.

    After the header, it becomes the entry. After nothing, no route leads to it yet.
    """
    with editing(actor, document, "Added a question") as draft:
        questionnaire = questionnaire_of(draft)
        content = started(content, questionnaire)
        previous = _in_use(draft, after) if after else None if draft.live else draft.header
        onward = ""
        if previous is draft.header:
            onward = questionnaire.entry.id if questionnaire.entry else ""
            draft.update(previous, starting_at(previous.content, content["questionId"]))
        elif previous:
            onward = default_of(previous.content)
            draft.update(previous, with_default(previous.content, content["questionId"]))
        item = draft.add(with_default(content, default_of(content) or onward or FINISH), after=previous)
        _insist_on_soundness(draft, item)
    return item


def save_question(actor: Actor, question: Item, content: JsonObject, stamp: str | None = None) -> None:
    """A new id takes the routes to the question along, and the entry."""
    with editing(actor, question.document, f"Edited {question.name}") as draft:
        item = _in_use(draft, question, stamp)
        old_id = item.key
        draft.update(item, content)
        _redirect(draft, old_id, item.key)
        _insist_on_soundness(draft, item)


def duplicate_question(actor: Actor, question: Item) -> Item:
    with editing(actor, question.document, f"Duplicated {question.name}") as draft:
        original = _in_use(draft, question)
        content = copied(Question(original.content), questionnaire_of(draft))
        return draft.add(content, after=original, copy_of=original)


def delete_question(actor: Actor, question: Item, send_to: str = "", stamp: str | None = None) -> None:
    """Routes to the question, and the entry, lead to `send_to` instead. With none, there must be none."""
    with editing(actor, question.document, f"Deleted {question.name}") as draft:
        item = _in_use(draft, question, stamp)
        draft.remove(item)
        if not draft.live:
            send_to = FINISH
        elif send_to == FINISH and questionnaire_of(draft).entry_id == item.key:
            raise Refused("The questionnaire starts here, so choose the question to start at instead.")
        _redirect(draft, item.key, send_to)


def move_question(actor: Actor, question: Item, places: int) -> None:
    """Change the order in the file. Routing does not depend on it."""
    with editing(actor, question.document, f"Moved {question.name}") as draft:
        item, order = _in_use(draft, question), draft.live
        index = order.index(item)
        order.insert(max(index + places, 0), order.pop(index))
        draft.reorder(order)


def order_as_asked(actor: Actor, document: Document) -> None:
    """Put each question ahead of those that it leads to, and the unreachable ones last."""
    with editing(actor, document, "Put the questions in the order asked") as draft:
        items = draft.live
        asked = [items[question.index] for question in Flow(questionnaire_of(draft)).reached]
        draft.reorder(list(dict.fromkeys([*asked, *items])))


def _in_use(draft: Draft, question: Item, stamp: str | None = None) -> Item:
    item = draft.item(question, stamp)
    if item.is_removed:
        raise Stale(f"{item.name} has been deleted. Restore it from its history first.")
    return item


def _redirect(draft: Draft, old: str, new: str) -> None:
    questionnaire, items = questionnaire_of(draft), draft.live
    if not old or not new or old in questionnaire.by_id:
        return
    for source in {route.source for route in questionnaire.routes_to(old)}:
        draft.update(items[source.index], rerouted(source.content, old, new))
    if questionnaire.entry_id == old:
        draft.update(draft.header, starting_at(draft.header.content, new))


def _insist_on_soundness(draft: Draft, item: Item) -> None:
    """Refuse for the question's own errors, old ones too, and not for their echoes in other questions."""
    if own := [fault for fault in errors_in(draft) if fault.item is item]:
        raise Refused(own[0].message, own)
