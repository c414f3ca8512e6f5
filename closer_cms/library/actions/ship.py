from collections.abc import Mapping

from closer_cms.core.canonical import JsonObject, compact
from closer_cms.library.actions.edit import upsert
from closer_cms.library.contents import Contents
from closer_cms.library.models import Item


def record_shipped(contents: Contents, in_app: Mapping[Item, JsonObject]) -> None:
    """Note what the app now has of a document, which locks those ids. A step of a release or an import."""
    format, changed = contents.format, []
    for item in contents.items:
        content = in_app.get(item)
        if content is None:
            if item.shipped_hash:
                item.shipped_hash = ""
                changed.append(item)
        elif not item.shipped_hash or compact(content) != compact(item.shipped):
            item.shipped, item.shipped_hash = content, format.hash_of(item.kind, content)
            item.spent_answer_ids = sorted({*item.spent_answer_ids, *format.answer_ids(item.kind, content)})
            changed.append(item)
    upsert(changed)
