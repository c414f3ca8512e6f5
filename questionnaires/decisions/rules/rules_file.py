"""`<id>.rules.json`: a set's inputs, helpers and tables. This format is the project's own."""

from collections.abc import Iterator

from closer_cms.core import limits
from closer_cms.core.canonical import Json, JsonObject, KeyOrder
from closer_cms.core.findings import Finding
from closer_cms.core.values import as_object, is_whole, listed, quoted
from questionnaires.decisions.rules import rulebook
from questionnaires.decisions.rules.questions import canonical_question

SUFFIX = ".rules.json"
ENVELOPE = {"format": "closer-decision-rules", "format_version": 1}
SECTIONS = ("inputs", "helpers", "tables")

_outcome_order = KeyOrder(("input", "days"))
canonical_table = KeyOrder(
    ("rows", "otherwise"),
    inside={
        "rows": KeyOrder(("when", "then", "note"), inside={"then": _outcome_order}),
        "otherwise": _outcome_order,
    },
)


def is_rules_file(file: Json) -> bool:
    return as_object(file).get("format") == ENVELOPE["format"]


def rules_file(inputs: JsonObject, helpers: JsonObject, tables: JsonObject) -> JsonObject:
    return ENVELOPE | {"inputs": inputs, "helpers": helpers, "tables": tables}


def canonical_rules_file(file: JsonObject) -> JsonObject:
    """Inputs, helpers and tables keep their author's order."""
    ordered = KeyOrder((*ENVELOPE, *SECTIONS))(file)
    for section in SECTIONS:
        canonical = canonical_table if section == "tables" else canonical_question
        if isinstance(file.get(section), dict):
            ordered[section] = {name: canonical(member) for name, member in file[section].items()}
    return ordered


def check_envelope(file: JsonObject) -> Iterator[Finding]:
    """Faults that keep the file from being read at all."""
    version = file.get("format_version")
    if not is_whole(version) or version != ENVELOPE["format_version"]:
        yield rulebook.RULES_FILE.at(
            ("format_version",),
            f"These rules have format version {quoted(version)}, and this program reads "
            f"{ENVELOPE['format_version']}. Use the version of Closer CMS that wrote them.",
        )
        return
    for key, section in file.items():
        if key in ENVELOPE:
            continue
        if key not in SECTIONS or not isinstance(section, dict):
            message = f"{quoted(key)} cannot be read. A rules file has the objects {listed(SECTIONS)}."
            yield rulebook.RULES_FILE.at((key,), message)
        elif len(section) > (most := limits.QUESTIONNAIRE_QUESTIONS * (2 if key == "tables" else 1)):
            yield rulebook.RULES_FILE.at((key,), f"A set holds at most {most:,} {key}. Split this one up.")
