"""Ids that have shipped never change and are never used again: apps store answers under them."""

from collections.abc import Iterator

from closer_cms.core import limits
from closer_cms.core.canonical import digest
from closer_cms.core.findings import Finding, RuleBook
from closer_cms.core.values import quoted
from closer_cms.library.contents import Fault
from closer_cms.library.draft import Draft, Edit
from closer_cms.library.models import Document, Shelf

RULES = RuleBook("Ids in the library")
DOCUMENT_ID = RULES.error(
    "library.document-id", "A document's id is missing, or that of another document of its format."
)
LONG_ID = RULES.error("library.long-id", f"An id has more than {limits.ID_LENGTH} characters.")
SHIPPED_ID = RULES.error(
    "library.shipped-id",
    "A change renames a shipped document, question or option, or uses a retired id again.",
)


def check_identity(draft: Draft) -> Iterator[Fault]:
    shipped = {(item.kind, item.key): item for item in draft.items if item.has_shipped}
    for edit in draft.edits:
        item, before = edit.item, edit.before
        if len(item.key) > limits.ID_LENGTH:
            message = f"The id {quoted(item.key)} has more than {limits.ID_LENGTH} characters. Shorten it."
            yield from Fault.on(item, [LONG_ID.at((), message)])
        elif item.is_header:
            yield from Fault.on(item, _check_document(draft))
        if item.has_shipped:
            yield from Fault.on(item, _check_shipped(draft, edit))
        elif (
            (item.kind, item.key) in shipped
            and not item.is_removed
            and (not before or before.key != item.key)
        ):
            message = f"The id {quoted(item.key)} has shipped on another question. Choose a new id."
            yield from Fault.on(item, [SHIPPED_ID.at((), message)])


def _check_document(draft: Draft) -> Iterator[Finding]:
    header, noun = draft.header, draft.format.noun
    others = Document.objects.filter(format_name=draft.format.name, is_deleted=False)
    if header.is_removed:
        if header.has_shipped:
            yield SHIPPED_ID.at(
                (), f"This {noun} has shipped, so it stays. A lead can withdraw it in a release."
            )
    elif not header.key.strip():
        yield DOCUMENT_ID.at((), f"A {noun} needs an id. Give it one.")
    elif twin := others.exclude(pk=draft.document.pk).filter(key__iexact=header.key).first():
        yield DOCUMENT_ID.at(
            (), f"The {noun} “{twin}” already has the id {quoted(twin.key)}. Choose another."
        )


def _check_shipped(draft: Draft, edit: Edit) -> Iterator[Finding]:
    item, format = edit.item, draft.format
    key = format.summarise(item.kind, item.shipped).key
    if item.key != key:
        yield SHIPPED_ID.at((), f"The id {quoted(key)} has shipped and cannot change. Put it back.")
    has_left_the_app = not item.shipped_hash and not item.is_header
    was_removed = edit.before is not None and edit.before.shelf == Shelf.REMOVED
    words = (digest(format.words(item.kind, content)) for content in (item.shipped, item.content))
    if has_left_the_app and was_removed and len(set(words)) > 1:
        yield SHIPPED_ID.at(
            (), f"The id {quoted(key)} belongs to a retired question. Give this one a new id."
        )

    last, now = format.answer_ids(item.kind, item.shipped), format.answer_ids(item.kind, item.content)
    stored = format.answer_ids(item.kind, edit.before.content) if edit.before else {}
    dropped = {wording: key for key, wording in last.items() if key not in now and wording}
    for key, wording in now.items():
        if key in last:
            continue
        if key in item.spent_answer_ids and key not in stored:
            yield SHIPPED_ID.at(
                (), f"The option id {quoted(key)} shipped before and is retired. Use a new one."
            )
        elif wording in dropped:
            old = quoted(dropped[wording])
            yield SHIPPED_ID.at(
                (), f"The option {quoted(wording)} has shipped with the id {old}. Keep that id."
            )
