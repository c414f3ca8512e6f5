from collections.abc import Iterable, Iterator, Mapping, Sequence

from django.urls import reverse

from closer_cms.accounts.roles import Actor
from closer_cms.core.canonical import Json, JsonObject, compact, to_bytes
from closer_cms.core.findings import Finding
from closer_cms.core.sources import HEADER, Parts, Source, Summary
from closer_cms.core.values import as_list, as_object, as_text, listed
from closer_cms.library.contents import Blocker, Contents, Fault
from closer_cms.library.draft import Draft
from closer_cms.library.format import Format
from closer_cms.library.models import Shelf
from packs import faults, gate
from packs.hints.models import current_words, dismissed_pairs
from packs.models import FORMAT_NAME
from packs.patch_policy import check_patches, check_replacements
from packs.rules import book, hints, pack_checks, pack_file, questions, schemas
from packs.rules.header import file_header, file_name_of, header_words, pack_id_of, plan_of, stored_header
from packs.rules.plan import Plan
from packs.rules.question_checks import check_question
from packs.sheets.book import RULES as SHEET_RULES


class PackFormat(Format):
    app = "packs"
    name = FORMAT_NAME
    noun = "pack"
    folder = "packs"
    menu = [("Packs", "admin:packs_pack_changelist"), ("Questions", "admin:packs_question_changelist")]
    rule_books = [book.RULES, hints.RULES, SHEET_RULES]
    card_template = "packs/card.html"
    guide_template = "packs/guide.html"
    page_scripts = ["hints/look-alikes.js"]
    page_styles = ["packs/card.css"]
    reviewed_whole = False
    dropped_shelf = Shelf.BENCH
    mark_reasons = {
        "not_fun": "Not fun",
        "chores": "Chores",
        "therapy_voice": "Therapy voice",
        "option_mismatch": "Options miss the prompt",
        "weird_option": "Weird option",
        "weak_weekday_fit": "Weak weekday fit",
        "filler_question": "Filler",
        "too_random": "Too random",
        "mechanic_overuse": "Overused mechanic",
        "duplicate": "Duplicate",
        "shaming": "Shaming",
    }

    def recognises(self, data: Json) -> bool:
        return pack_checks.is_pack(data)

    def check_file(self, source: Source) -> Iterable[Finding]:
        return pack_file.check_file(source)

    def check_together(self, sources: Sequence[Source]) -> Iterable[tuple[Source, Finding]]:
        return pack_file.check_together(sources)

    def canonical(self, data: Json) -> Json:
        return pack_checks.in_canonical_order(data)

    def take_apart(self, source: Source) -> Parts:
        return pack_file.take_apart(source)

    def check_import(self, source: Source, header: JsonObject, *, complete: bool) -> Iterable[Finding]:
        return pack_file.check_under(source.data, plan_of(header), complete=complete, words=current_words())

    def merge(self, kind: str, stored: JsonObject | None, incoming: JsonObject) -> JsonObject:
        return pack_file.merge_header(stored, incoming) if kind == HEADER else incoming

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

    def breaking_changes(self, kind: str, old: JsonObject, new: JsonObject) -> Iterator[str]:
        if kind == HEADER:
            return
        if old.get("type") != new.get("type"):
            yield f"changes its type from {old.get('type')} to {new.get('type')}"
        elif new.get("type") == "scale":
            was, now = ("{min} to {max}".format_map(content["scale"]) for content in (old, new))
            if was != now:
                yield f"changes its scale from {was} into {now}"

    def metadata_changes(self, kind: str, old: JsonObject, new: JsonObject) -> Iterator[str]:
        if kind == HEADER:
            if old["plan"] != new["plan"]:
                yield "Plan changed"
            return
        if old.get("access") != new.get("access"):
            yield f"Moved to {new.get('access')}"
        if any(compact(old.get(key)) != compact(new.get(key)) for key in ("depth", "sex", "tags")):
            yield "Depth or tags changed"

    def own_errors(self, header: JsonObject, kind: str, content: JsonObject) -> Iterable[Finding]:
        if kind == HEADER:
            return faults.header_findings(content)
        # As on the bench: a verdict covers the words, which can be judged before access and depth are set.
        return check_question(content, plan_of(header), on_bench=True)

    def batches_by_group(self, header: JsonObject) -> bool:
        return plan_of(header).enforces("review_policy")

    def faults(self, contents: Contents) -> list[Fault]:
        plan, found = plan_of(contents.header.content), faults.all_faults(contents)
        # Where a pack may grow, a new question need not be anything's replacement.
        return (
            [*found, *check_replacements(contents)] if plan.exact and plan.enforces("patch_policy") else found
        )

    def hints(self, contents: Contents) -> list[Fault]:
        items = [*contents.live, *contents.on(Shelf.BENCH)]
        found = hints.pack_hints(
            [item.content for item in items],
            daily=plan_of(contents.header.content).daily,
            words=current_words(),
            dismissed=dismissed_pairs(),
        )
        return [Fault(h.rule, h.severity, h.place[1:], h.message, items[int(h.place[0])]) for h in found]

    def new_faults(self, draft: Draft) -> Iterable[Finding]:
        return faults.new_faults(draft)

    def forbidden(self, actor: Actor, draft: Draft) -> Iterator[Finding]:
        yield from faults.forbidden_in_header(actor, draft)
        # The stored plan decides, so that one import cannot drop the policy and rewrite at once.
        stored = draft.before(draft.header)
        if stored and plan_of(stored.content).enforces("patch_policy"):
            yield from check_patches(draft)

    def blockers(self, contents: Contents) -> Iterable[Blocker]:
        due = [
            each.day.title() or "the pack"
            for each in gate.gates(contents)
            if each.status != gate.Status.PASSED
        ]
        url = reverse("packs:report", args=[contents.document.pk])
        return [Blocker(f"The sample gate is still to be passed for {listed(due)}.", url)] if due else []

    def files(self, contents: Contents) -> dict[str, bytes]:
        header, live = contents.header.content, [item.content for item in contents.live]
        return {file_name_of(header): to_bytes(file_header(header, live) | {"questions": live})}

    def manifest_entry(self, contents: Contents) -> JsonObject:
        plan = plan_of(contents.header.content)
        counts = pack_checks.counts_of([item.content for item in contents.live]).values()
        return {
            "counts": dict(zip(("questions", "free", "premium"), counts, strict=True)),
            "plan": plan.to_json(),
            "exceptions": plan.exceptions,
        }

    def release_notes(self, entry: JsonObject) -> Iterable[str]:
        return Plan.from_json(entry["plan"]).in_words()

    def schemas(self) -> Mapping[str, JsonObject]:
        return {"pack.schema.json": schemas.PACK}


FORMAT = PackFormat()
