"""The reviewing desk: cards that are judged by keyboard, each verdict saved as it is given."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

from django.http import HttpRequest, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404

from closer_cms.core.refusals import NotAllowed, Refused
from closer_cms.library.contents import Contents
from closer_cms.library.formats import format_for
from closer_cms.library.models import Document
from closer_cms.library.pages import trail_to
from closer_cms.review.actions.verdicts import Objection, Outcome, Seen, mark, withdraw
from closer_cms.review.admin.cards import Card
from closer_cms.review.models import Scope, Verdict
from closer_cms.site.pages import Page

REASON_KEYS = "1234567890-="
SCOPE_KEYS = dict(zip(Scope, "pobdx", strict=True))


class Desk(Page, ABC):
    """static/review/desk.js posts each verdict back to the page's own URL."""

    template_name = "review/desk.html"
    approve_label = ""
    """Empty on a desk that only marks."""

    can_undo = True
    can_approve_the_rest = False

    @abstractmethod
    def get_document(self) -> Document: ...

    @abstractmethod
    def get_cards(self) -> list[Card]: ...

    @abstractmethod
    def get_finish_url(self) -> str: ...

    def approve(self, shown: list[Seen]) -> Outcome:
        raise Refused("Approvals are given in a batch. Open the queue.")

    def mark(self, seen: Seen, objection: Objection) -> Verdict:
        return mark(self.actor, seen, objection)

    @cached_property
    def contents(self) -> Contents:
        return Contents.of(self.get_document())

    def get_trail(self) -> list[tuple[str, str]]:
        return trail_to(self.contents.format, self.contents.document)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        format = format_for(self.contents.document)
        reasons = zip(REASON_KEYS, format.mark_reasons.items(), strict=False)
        return super().get_context_data(
            cards=self.get_cards(),
            format=format,
            overview=format.overview(self.contents),
            reasons=[(key, value, label) for key, (value, label) in reasons],
            scopes=[(key, scope.value, scope.label) for scope, key in SCOPE_KEYS.items()],
            **kwargs,
        )

    def post(self, request: HttpRequest, **kwargs: Any) -> JsonResponse:
        try:
            outcome = self.act(request.POST)
        except Refused as refusal:
            status = 403 if isinstance(refusal, NotAllowed) else 409
            return JsonResponse({"error": refusal.message}, status=status)
        given = {verdict.item_id: verdict.pk for verdict in outcome.given}
        refused = {item: refusal.message for item, refusal in outcome.refused.items()}
        return JsonResponse({"given": given, "refused": refused})

    def act(self, data: QueryDict) -> Outcome:
        if data.get("undo", "").isdecimal() and self.can_undo:
            withdraw(self.actor, get_object_or_404(Verdict, pk=data["undo"]))
            return Outcome()
        if "mark" in data:
            objection = Objection(data.getlist("reason"), data.get("scope", ""), data.get("note", ""))
            return Outcome([self.mark(Seen.parse(data.get("mark", "")), objection)])
        return self.approve([Seen.parse(seen) for seen in data.getlist("approve")])
