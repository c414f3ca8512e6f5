"""How a pack's header and questions are stored, and which parts of them count as words."""

from collections.abc import Mapping

from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.sources import HEADER, Summary
from closer_cms.core.values import as_list, as_object, as_text
from closer_cms.library.base_format import BaseFormat
from packs.rules import questions
from packs.rules.header import header_words, pack_id_of, plan_of, stored_header


class PackItems(BaseFormat):
    def tidy(self, kind: str, content: JsonObject) -> JsonObject:
        if kind == HEADER:
            return stored_header(content["header"], plan_of(content))
        return questions.in_canonical_order(content)

    def summarise(self, kind: str, content: JsonObject) -> Summary:
        if kind == HEADER:
            return Summary(pack_id_of(content), as_text(content["header"].get("title")))
        facets = {name: as_text(content.get(name)) for name in ("type", "access", "depth")}
        return Summary(
            as_text(content.get("id")), as_text(content.get("text")), questions.day_of(content), facets
        )

    def words(self, kind: str, content: JsonObject) -> Json:
        if kind == HEADER:
            return header_words(content)
        return questions.words_of(content)

    def answer_ids(self, kind: str, content: JsonObject) -> Mapping[str, str]:
        options = map(as_object, as_list(content.get("options")))
        return {key: as_text(option.get("text")) for option in options if (key := as_text(option.get("id")))}
