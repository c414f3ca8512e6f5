"""Deleting and moving a question, an input or a helper."""

from closer_cms.accounts.roles import Actor
from closer_cms.core.refusals import Refused
from closer_cms.core.values import quoted
from closer_cms.library.actions.edit import editing
from closer_cms.library.models import Item
from questionnaires.decisions.rules.variables import some_of
from questionnaires.decisions.stored import StoredSet


def delete_item(actor: Actor, item: Item) -> None:
    with editing(actor, item.document, f"Deleted the {item.kind} {item.key}") as draft:
        item = draft.item(item)
        readers = StoredSet.of(draft).policy.readers_of(item.key)
        if readers and item.is_live:
            raise Refused(f"{quoted(item.key)} is used to decide {some_of(readers)}. Change that first.")
        draft.remove(item)


def move_up(actor: Actor, item: Item) -> None:
    """Swap it with the one of its kind that stands before it."""
    with editing(actor, item.document, f"Moved {item.key} up") as draft:
        item = draft.item(item)
        earlier = [
            other for other in draft.live if other.kind == item.kind and other.position < item.position
        ]
        draft.reorder([item, *earlier[-1:]])
