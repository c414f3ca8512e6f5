"""Puts one item back as the app has it. It passes the same rules as any other change."""

from closer_cms.accounts.roles import Actor
from closer_cms.core.refusals import Refused
from closer_cms.library.actions.edit import editing
from closer_cms.library.models import Item, Shelf
from closer_cms.library.pending import replacements


def go_back(actor: Actor, item: Item, stamp: str | None = None) -> list[Item]:
    """Gives the unreleased replacements that went to the bench to make room for it."""
    with editing(actor, item.document, f"Put {item.name} back as it shipped") as draft:
        own = draft.item(item, stamp)
        if not own.shipped_hash:
            raise Refused(f"{own.name} is not in the app, so there is nothing to go back to.")
        displaced = [] if own.is_live else [new for new, old in replacements(draft) if old is own]
        draft.update(own, own.shipped, shelf=Shelf.LIVE)
        for other in displaced:
            draft.update(other, shelf=Shelf.BENCH)
        if displaced and draft.items.index(own) > draft.items.index(displaced[0]):
            draft.reorder([own, displaced[0]])
    return displaced
