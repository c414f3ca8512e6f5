"""Between a questionnaire's stored items and the one JSON document that the rules read."""

from collections.abc import Iterable, Sequence

from closer_cms.core.findings import Finding
from closer_cms.library.contents import Contents, Fault
from closer_cms.library.draft import Draft
from closer_cms.library.models import Item, Shelf
from questionnaires.cuddler.rules.book import DUPLICATE_ID
from questionnaires.cuddler.rules.checks import own_errors
from questionnaires.cuddler.rules.routing import Questionnaire


def questionnaire_of(contents: Contents) -> Questionnaire:
    """Its questions have the same indexes as `contents.live`."""
    return Questionnaire(contents.header.content | {"questions": [item.content for item in contents.live]})


def as_faults(findings: Iterable[Finding], header: Item, questions: Sequence[Item]) -> list[Fault]:
    """Findings in the document, each placed in its item."""
    faults = []
    for finding in findings:
        item: Item | None
        match finding.place:
            case ("questions", int(index), *inside):
                item, place = questions[index], tuple(inside)
            case ("questions",):
                item, place = None, ()
            case _:
                item, place = header, finding.place
        faults.append(Fault(finding.rule, finding.severity, place, finding.message, item))
    return faults


def errors_in(draft: Draft) -> list[Fault]:
    """The errors that can refuse a save. Those of the paths cannot: a branch is built a step at a time."""
    found = as_faults(own_errors(questionnaire_of(draft)), draft.header, draft.live)
    if draft.live:
        return found
    # A questionnaire starts out with no question and no entry, which only review and release mind.
    return [fault for fault in found if fault.item and fault.place != ("entryQuestionId",)]


def errors_brought_in(draft: Draft) -> list[Fault]:
    """Without the errors that were there before, so that an import to repair can be mended bit by bit."""
    found, header = errors_in(draft), draft.before(draft.header)
    if not found or not header:
        return found
    versions = (
        (item, draft.before(item)) for item in sorted(draft.items[1:], key=lambda item: item.position)
    )
    stored = [
        (item, version.content) for item, version in versions if version and version.shelf == Shelf.LIVE
    ]
    before = own_errors(Questionnaire(header.content | {"questions": [content for _, content in stored]}))
    known = {_identity(fault) for fault in as_faults(before, draft.header, [item for item, _ in stored])}
    return [fault for fault in found if _identity(fault) not in known]


def _identity(fault: Fault) -> object:
    """Messages name ids and numbers that a change may shift. A repeated id moves with the order, too."""
    if fault.item and fault.rule == DUPLICATE_ID.id:
        return fault.rule, fault.item.key
    return fault.rule, id(fault.item), fault.place
