"""The list of packs, and a pack's own page."""

from collections import Counter
from typing import Any

from django.http import HttpRequest
from django.urls import reverse

from closer_cms.accounts.roles import actor_of
from closer_cms.library.contents import Fault
from closer_cms.library.models import Shelf
from closer_cms.workspace.admin.documents import DocumentListAdmin, DocumentPage
from packs.admin.listed import questions_url
from packs.admin.next_step import next_step
from packs.admin.question_rows import Row
from packs.format import FORMAT
from packs.rules import book
from packs.rules.counts import Tally, tallies_of
from packs.rules.header import plan_of
from packs.rules.lineup import day_targets, type_targets
from packs.rules.plan import Plan
from packs.rules.questions import TYPES, WILDCARD

QUESTIONS_SHOWN = 6
PACK_RULES = {rule.id for rule in book.RULES.rules}
TALLY_FILTERS = {
    "total": {},
    "free": {"access": "free"},
    "premium": {"access": "premium"},
    "wildcards": {"day": WILDCARD},
    "written": {"type": "written"},
}

Bar = tuple[str, int, int, str]


class PackAdmin(DocumentListAdmin):
    format = FORMAT
    empty_text = "There is no pack yet. Start a new one, or import the JSON that your app ships."

    def get_buttons(self, request: HttpRequest) -> list[tuple[str, str]]:
        actor, buttons = actor_of(request), super().get_buttons(request)
        if actor.is_editor:
            buttons.insert(1, ("Add questions", reverse("packs:new_from_sheet")))
        buttons.append(("Look-alikes", reverse("hints:look_alikes")))
        if actor.is_lead:
            buttons.append(("Word lists", reverse("hints:words")))
            buttons.append(("Upload the app’s figures", reverse("ranking:figures")))
        return buttons


class PackPage(DocumentPage):
    format = FORMAT
    template_name = "packs/pack.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        plan, live = plan_of(self.contents.header.content), self.contents.live
        counts, review = (
            tallies_of(Counter(item.count_key for item in live), plan),
            self.readiness.progress.review,
        )
        return super().get_context_data(
            plan=plan,
            next_step=None if self.document.is_deleted else next_step(self.actor, self.outlook, counts),
            rows=[Row(item, review.state_of(item)) for item in live[:QUESTIONS_SHOWN]],
            size=len(live),
            bench_size=len(self.contents.on(Shelf.BENCH)),
            count_bars=self.count_bars(counts),
            type_bars=self.type_bars(plan),
            day_bars=self.day_bars(plan),
            questions_url=questions_url(self.document),
            **kwargs,
        )

    def rows_url(self, fault: Fault) -> str:
        if not fault.item or fault.item.is_header:
            return ""
        filters = {"rule" if fault.rule in PACK_RULES else "hint": fault.rule}
        if not fault.blocks:
            filters["shelf"] = Shelf.BENCH if fault.is_error else "present"
        return questions_url(self.document, **filters)

    def count_bars(self, counts: list[Tally]) -> list[Bar]:
        return [
            (
                each.name.title(),
                each.count,
                each.limit,
                questions_url(self.document, **TALLY_FILTERS[each.name]),
            )
            for each in counts
        ]

    def type_bars(self, plan: Plan) -> list[Bar]:
        counts, targets = Counter(item.facets["type"] for item in self.contents.live), type_targets(plan)
        return [
            (label, counts[kind], targets.get(kind, 0), questions_url(self.document, type=kind))
            for kind, label in TYPES.items()
            if kind in targets or counts[kind]
        ]

    def day_bars(self, plan: Plan) -> list[Bar]:
        counts = Counter(item.group for item in self.contents.live)
        return [
            (day.title(), counts[day], target, questions_url(self.document, day=day))
            for day, target in day_targets(plan).items()
        ]
