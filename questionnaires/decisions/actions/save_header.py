from closer_cms.accounts.roles import Actor
from closer_cms.core.canonical import JsonObject
from closer_cms.library.actions.edit import editing
from closer_cms.library.models import Document


def save_header(actor: Actor, document: Document, header: JsonObject, stamp: str | None = None) -> None:
    with editing(actor, document, "Changed the details") as draft:
        draft.update(draft.item(draft.header, stamp), header)
