from closer_cms.accounts.roles import Actor
from closer_cms.core.refusals import Stale
from closer_cms.library.actions.edit import editing
from closer_cms.library.contents import Contents
from closer_cms.library.models import Document, Item
from packs.rules.balance import balanced
from packs.rules.header import plan_of


def propose_split(pack: Contents) -> dict[Item, str]:
    """The new access of each question that would change."""
    live = pack.live
    shipped = {index for index, item in enumerate(live) if item.has_shipped}
    accesses = balanced([item.content for item in live], shipped, plan_of(pack.header.content))
    return {live[index]: access for index, access in sorted(accesses.items())}


def balance_split(actor: Actor, pack: Document, version: str) -> dict[Item, str]:
    """Apply the proposal that was previewed at this version of the pack."""
    with editing(actor, pack, "Balanced the split") as draft:
        if str(draft.document.version) != version:
            raise Stale(
                "The pack changed after the preview, so nothing was applied. Check this new proposal."
            )
        proposal = propose_split(draft)
        for item, access in proposal.items():
            draft.update(item, {**item.content, "access": access})
    return proposal
