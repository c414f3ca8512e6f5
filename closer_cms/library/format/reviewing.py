"""How a format's items are put before a reviewer."""

from collections.abc import Iterable, Mapping

from closer_cms.core.canonical import JsonObject
from closer_cms.core.findings import Finding
from closer_cms.library.base_format import BaseFormat


class ReviewHooks(BaseFormat):
    guide_template = ""
    """Tells a reviewer what to look for."""

    mark_reasons: Mapping[str, str] = {
        "unclear": "Unclear wording",
        "wrong_answers": "Wrong or missing answers",
        "wrong_logic": "Wrong route or rule",
        "duplicate": "Duplicate",
        "not_needed": "Not needed",
    }

    def own_errors(self, header: JsonObject, kind: str, content: JsonObject) -> Iterable[Finding]:
        """The errors that keep one item from review, where documents are not `reviewed_whole`."""
        return ()

    def batches_by_group(self, header: JsonObject) -> bool:
        return False
