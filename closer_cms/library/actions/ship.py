"""Writes the columns by which the library knows what the app has. `releases.actions.shipments` decides them."""

from collections.abc import Collection, Mapping

from django.db import connection

from closer_cms.core.canonical import JsonObject, compact
from closer_cms.library.contents import Contents
from closer_cms.library.models import FAULTY_HASH, Item

# One prepared statement: `bulk_update`, or an upsert of whole rows, would take longer than the rest of a release.
UPDATE = "UPDATE library_item SET shipped = %s, shipped_hash = %s, spent_answer_ids = %s WHERE id = %s"


def record_shipped(
    contents: Contents, in_app: Mapping[Item, JsonObject], faulty: Collection[int] = ()
) -> None:
    """Note what the app has of a document, which locks those ids. `faulty` items still need review."""
    rows = []
    for item in contents.items:
        content = in_app.get(item)
        words_hash = FAULTY_HASH if item.pk in faulty else _hash_of(contents, item, content)
        if words_hash == item.shipped_hash and (content is None or content is item.shipped):
            continue
        item.shipped_hash = words_hash
        if content is not None:
            answer_ids = contents.format.answer_ids(item.kind, content)
            item.shipped, item.spent_answer_ids = content, sorted({*item.spent_answer_ids, *answer_ids})
        rows.append((compact(item.shipped), words_hash, compact(item.spent_answer_ids), item.pk))
    with connection.cursor() as cursor:
        cursor.executemany(UPDATE, rows)


def _hash_of(contents: Contents, item: Item, content: JsonObject | None) -> str:
    if content is None:
        return ""
    if item.is_live and content is item.content:
        return item.words_hash
    if content is item.shipped and item.shipped_hash not in ("", FAULTY_HASH):
        return item.shipped_hash
    return contents.format.hash_of(item.kind, content)
