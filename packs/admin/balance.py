"""The page that proposes, and applies, the fewest changes of access that meet the plan."""

from collections import Counter
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from closer_cms.accounts.roles import Role
from closer_cms.core.canonical import JsonObject
from closer_cms.core.refusals import Refused
from closer_cms.core.values import counted
from closer_cms.library.pages import DocumentMixin
from closer_cms.review.state import Review
from closer_cms.site.pages import Page, show_refusal
from packs.actions.balance_split import balance_split, propose_split
from packs.admin.listed import questions_url
from packs.admin.question_rows import Row
from packs.format import FORMAT
from packs.rules.balance import traits_of
from packs.rules.counts import tallies
from packs.rules.header import plan_of
from packs.rules.questions import DAY_TAGS, DEPTHS, TYPES

LABELS = TYPES | {value: value.title() for value in (*DEPTHS, *DAY_TAGS)}


class BalancePage(DocumentMixin, Page):
    role = Role.EDITOR
    format = FORMAT
    template_name = "packs/balance.html"

    def get_title(self) -> str:
        return "Balance the split"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(questions_url=questions_url(self.document), **kwargs)
        try:
            proposal = propose_split(self.contents)
        except Refused as refusal:
            return context | {"refusal": refusal.message}
        live, plan = self.contents.live, plan_of(self.contents.header.content)
        before = [item.content for item in live]
        after = [item.content | {"access": proposal.get(item, item.facets["access"])} for item in live]
        review = Review.of(proposal)
        return context | {
            "proposal": proposal,
            "rows": [Row(item, review.state_of(item), access=access) for item, access in proposal.items()],
            "counts": list(zip(tallies(before, plan), tallies(after, plan), strict=True)),
            "spread": _spread(before, after),
            "has_shipped": any(item.has_shipped for item in live),
        }

    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        try:
            changed = balance_split(self.actor, self.document, request.POST.get("version", ""))
        except Refused as refusal:
            show_refusal(request, refusal)
            return redirect(request.path)
        self.succeed(f"Changed the access of {counted(len(changed), 'question')}.")
        return redirect(self.document)


def _spread(before: list[JsonObject], after: list[JsonObject]) -> list[tuple[str, int, int, int]]:
    """For each type, depth and day: its questions, and the free ones among them before and after."""
    sizes = Counter(value for question in before for _, value in traits_of(question))
    was, will_be = (
        Counter(value for q in questions if q.get("access") == "free" for _, value in traits_of(q))
        for questions in (before, after)
    )
    return [
        (label, sizes[value], was[value], will_be[value]) for value, label in LABELS.items() if sizes[value]
    ]
