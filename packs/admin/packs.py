from collections import Counter
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest
from django.urls import reverse

from closer_cms.accounts.roles import actor_of
from closer_cms.library.models import Document, Shelf
from closer_cms.workspace.admin.documents import DocumentListAdmin, DocumentPage
from packs.format import FORMAT
from packs.rules.counts import tallies
from packs.rules.header import plan_of
from packs.rules.plan import TARGET_MIX, Plan
from packs.rules.questions import TYPES, WEEKDAY_TAGS, WILDCARD

TALLY_FILTERS = {
    "total": {},
    "free": {"access": "free"},
    "premium": {"access": "premium"},
    "wildcards": {"day": WILDCARD},
    "written": {"type": "written"},
}

Bar = tuple[str, int, int, str]


def questions_url(pack: Document, **filters: str) -> str:
    return f"{reverse('admin:packs_question_changelist')}?{urlencode({'pack': pack.pk, **filters})}"


class PackAdmin(DocumentListAdmin):
    format = FORMAT
    empty_text = "There is no pack yet. Start a new one, or import the JSON that your app ships."

    def get_buttons(self, request: HttpRequest) -> list[tuple[str, str]]:
        actor, buttons = actor_of(request), super().get_buttons(request)
        if actor.is_editor:
            buttons.insert(1, ("New pack from a sheet", reverse("packs:new_from_sheet")))
        buttons.append(("Look-alikes", reverse("hints:look_alikes")))
        return [*buttons, ("Word lists", reverse("hints:words"))] if actor.is_lead else buttons


class PackPage(DocumentPage):
    format = FORMAT
    template_name = "packs/pack.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        plan = plan_of(self.contents.header.content)
        return super().get_context_data(
            plan=plan,
            count_bars=self.count_bars(plan),
            type_bars=self.type_bars(plan),
            day_bars=self.day_bars(plan),
            questions_url=questions_url(self.document),
            bench_size=len(self.contents.on(Shelf.BENCH)),
            **kwargs,
        )

    def count_bars(self, plan: Plan) -> list[Bar]:
        return [
            (
                tally.name.title(),
                tally.count,
                tally.limit,
                questions_url(self.document, **TALLY_FILTERS[tally.name]),
            )
            for tally in tallies([item.content for item in self.contents.live], plan)
        ]

    def type_bars(self, plan: Plan) -> list[Bar]:
        """The target mix, shared out over the plan's size and types."""
        counts = Counter(item.facets["type"] for item in self.contents.live)
        whole = sum(TARGET_MIX[kind] for kind in plan.allowed_types)
        targets = {kind: round(plan.total * TARGET_MIX[kind] / whole) for kind in plan.allowed_types}
        return [
            (label, counts[kind], targets.get(kind, 0), questions_url(self.document, type=kind))
            for kind, label in TYPES.items()
            if kind in targets or counts[kind]
        ]

    def day_bars(self, plan: Plan) -> list[Bar]:
        """The weekday questions, shared out evenly."""
        counts = Counter(item.group for item in self.contents.live)
        each, left_over = divmod(plan.free + plan.premium, len(WEEKDAY_TAGS))
        return [
            (day.title(), counts[day], each + (index < left_over), questions_url(self.document, day=day))
            for index, day in enumerate(WEEKDAY_TAGS if plan.daily else ())
        ]
