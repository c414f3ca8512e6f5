"""The rules, applied to a stored pack and to a change of one."""

from collections.abc import Iterator, Sequence

from closer_cms.accounts.roles import Actor, Role
from closer_cms.core import limits
from closer_cms.core.canonical import JsonObject
from closer_cms.core.file_names import as_on_disk
from closer_cms.core.findings import Finding, errors
from closer_cms.core.reading import UNREADABLE
from closer_cms.core.values import quoted
from closer_cms.library.contents import Contents, Fault
from closer_cms.library.draft import Draft, Edit
from closer_cms.library.models import Item, Shelf
from packs.models import FORMAT_NAME
from packs.namesakes import ids_elsewhere
from packs.rules import book, counts
from packs.rules.header import file_header, file_name_of, plan_of
from packs.rules.pack_checks import check_header, repeated_id, repeated_text
from packs.rules.plan import Plan, check_plan
from packs.rules.question_checks import check_question
from packs.rules.questions import plain_text


def all_faults(pack: Contents) -> list[Fault]:
    plan, live = plan_of(pack.header.content), [item.content for item in pack.live]
    whole = [*counts.overruns(live, plan), *counts.shortfalls(live, plan), *counts.check_mix(live, plan)]
    if not live and not pack.header.has_shipped:
        whole.insert(
            0, book.REQUIRED.at(("questions",), "The pack has no questions yet. Write the first one.")
        )
    faults = Fault.on(None, whole) + Fault.on(pack.header, header_findings(pack.header.content))
    present = [*pack.live, *pack.on(Shelf.BENCH)]
    for item in present:
        faults += Fault.on(item, check_question(item.content, plan, on_bench=not item.is_live))
    for item, finding in _repeats(ids_elsewhere(pack, present), settled=[], arriving=present):
        faults += Fault.on(item, [finding])
    return faults


def header_findings(header: JsonObject) -> list[Finding]:
    return list(check_header(file_header(header), plan_of(header)))


def new_faults(draft: Draft) -> Iterator[Finding]:
    """A change may leave a fault as it found it, so that a pack in repair can be mended bit by bit."""
    plan = plan_of(draft.header.content)
    edits = [edit for edit in draft.edits if not edit.item.is_removed]
    for edit in edits:
        yield from Fault.on(edit.item, _brought_in(edit, plan))

    arriving = {id(edit.item): edit.item for edit in edits if _claims_its_id(edit) or _changes_its_text(edit)}
    settled = [item for item in draft.items[1:] if not item.is_removed and id(item) not in arriving]
    in_order = sorted(arriving.values(), key=lambda item: not item.is_live)
    elsewhere = ids_elsewhere(draft, [edit.item for edit in edits if _claims_its_id(edit)])
    for item, finding in _repeats(elsewhere, settled, in_order) if arriving else ():
        yield from Fault.on(item, [finding])

    if any(map(_may_add_to_a_count, edits)):
        live = [item.content for item in draft.live]
        yield from counts.new_overruns(draft.header.label, draft.live_before(), live, plan)


def forbidden_in_header(actor: Actor, draft: Draft) -> Iterator[Finding]:
    if sum(not item.is_removed for item in draft.items[1:]) > limits.PACK_QUESTIONS:
        yield UNREADABLE.at((), f"A pack and its bench hold at most {limits.PACK_QUESTIONS:,} questions.")
    header, before = draft.header, draft.before(draft.header)
    if header.is_removed or (before and before.content == header.content and before.shelf == header.shelf):
        return
    plan = plan_of(header.content)
    if plan != (plan_of(before.content) if before else _unaided_plan(header.key, plan)):
        actor.require(Role.LEAD, "change a pack's plan, access or policies")
    yield from check_plan(plan, header.key)
    name = file_name_of(header.content)
    others = Item.objects.filter(position=0, document__format_name=FORMAT_NAME, document__is_deleted=False)
    for title, content in others.exclude(document=draft.document.pk).values_list("label", "content"):
        if as_on_disk(file_name_of(content)) == as_on_disk(name):
            yield book.FILE_NAME.at(("file_name",), f"“{title}” has the file {quoted(name)}. Choose another.")


def _unaided_plan(pack_id: str, wanted: Plan) -> Plan:
    """The nearest plan that needs no lead: a standard one, with whatever policies it adds to that."""
    standard = Plan.standard(pack_id, wanted.access)
    binding = standard.policies.keys() - {"content_policy"}
    return standard.updated_by(
        {name: value for name, value in wanted.policies.items() if name not in binding}
    )


def _brought_in(edit: Edit, plan: Plan) -> list[Finding]:
    item, before = edit.item, edit.before
    if item.is_header:
        now, old = header_findings(item.content), header_findings(before.content) if before else []
    else:
        now = list(check_question(item.content, plan, on_bench=not item.is_live))
        old = list(check_question(before.content, plan)) if before and not edit.comes_into_use else []
    known = {(finding.rule, finding.place) for finding in old}
    return [finding for finding in errors(now) if (finding.rule, finding.place) not in known]


def _may_add_to_a_count(edit: Edit) -> bool:
    if edit.comes_into_use or not edit.before:
        return edit.item.is_live
    return counts.counted_as(edit.before.content) != counts.counted_as(edit.item.content)


def _claims_its_id(edit: Edit) -> bool:
    item, before = edit.item, edit.before
    is_new_here = not before or before.shelf == Shelf.REMOVED or edit.comes_into_use or before.key != item.key
    return is_new_here and not item.is_header


def _changes_its_text(edit: Edit) -> bool:
    return edit.before is not None and edit.before.content.get("text") != edit.item.content.get("text")


def _repeats(
    elsewhere: dict[str, str], settled: Sequence[Item], arriving: Sequence[Item]
) -> Iterator[tuple[Item, Finding]]:
    """Each arriving question that repeats a settled one, an earlier arrival, or an id from `elsewhere`."""
    ids = elsewhere | {item.key: quoted(item.label) for item in settled if item.key}
    texts = {plain_text(item.label): item for item in sorted(settled, key=lambda item: item.is_live)}
    for item in arriving:
        if item.key in ids:
            yield item, repeated_id(item.key, ids[item.key])
        elif item.key:
            ids[item.key] = quoted(item.label)
        twin = texts.setdefault(plain_text(item.label), item)
        if twin is not item and item.label.strip():
            finding = repeated_text(twin.name)
            yield item, finding if item.is_live and twin.is_live else finding.as_warning()
            if item.is_live:
                texts[plain_text(item.label)] = twin if twin.is_live else item
