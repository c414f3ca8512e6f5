"""A set's files hold no id. It is the start of their names."""

import re
from collections.abc import Iterator

from closer_cms.core import file_names
from closer_cms.core.findings import Finding
from closer_cms.core.values import quoted
from questionnaires.decisions.rules import rulebook

DRAFT_PREFIX = "draft-"
SUFFIX = re.compile(r"(\.questions|\.rules)?\.json\Z", re.IGNORECASE)


def set_id_from(file_name: str) -> str:
    """A downloaded draft comes back as the set that it was."""
    return SUFFIX.sub("", file_name).removeprefix(DRAFT_PREFIX)


def check_set_id(set_id: str) -> Iterator[Finding]:
    if not file_names.is_safe(f"{set_id}.questions.json"):
        advice = file_names.ADVICE
    elif set_id.startswith(DRAFT_PREFIX):
        advice = "That name is reserved. Choose another."
    else:
        return
    yield rulebook.SET_ID.at(("id",), f"A set's id names its files, and {quoted(set_id)} cannot. {advice}")
