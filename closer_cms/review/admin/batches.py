from functools import cached_property
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import reverse

from closer_cms.accounts.roles import Role, possible_reviewers
from closer_cms.core.values import listed
from closer_cms.library.models import Document
from closer_cms.library.pages import DocumentMixin
from closer_cms.review.actions.submit import submit
from closer_cms.review.actions.verdicts import Objection, Outcome, Seen, approve_each, mark
from closer_cms.review.actions.waive import waive
from closer_cms.review.admin.cards import Card, cards_for
from closer_cms.review.admin.desk import Desk
from closer_cms.review.models import Batch, Verdict
from closer_cms.review.queue import fixes_in, open_batches
from closer_cms.site.pages import Button, Page, RoleView


class Queue(Page):
    template_name = "review/queue.html"

    def get_title(self) -> str:
        return "Review queue"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(batches=open_batches(self.actor), **kwargs)


class Submit(DocumentMixin, Button):
    role = Role.EDITOR

    def act(self) -> str:
        only = fixes_in(self.document) if "marked_only" in self.request.POST else None
        return str(submit(self.actor, self.document, only))

    def get_return_url(self) -> str:
        return self.document.get_absolute_url()


class BatchMixin(RoleView):
    @cached_property
    def batch(self) -> Batch:
        return get_object_or_404(Batch.objects.select_related("document"), pk=self.kwargs["pk"])

    def get_trail(self) -> list[tuple[str, str]]:
        return [("Review", reverse("review:queue"))]


class BatchPage(BatchMixin, Desk):
    template_name = "review/batch.html"
    approve_label = "Approve"
    can_approve_the_rest = True

    def get_title(self) -> str:
        return str(self.batch)

    def get_document(self) -> Document:
        return self.batch.document

    def get_finish_url(self) -> str:
        return reverse("review:summary", args=[self.batch.pk])

    def get_cards(self) -> list[Card]:
        verdicts = dict(self.batch.entries.current().values_list("item", "verdict"))
        items = [item for item in self.contents.items if item.pk in verdicts]
        cards = cards_for(self.actor, self.contents, items, since=self.batch.submitted_at)
        for card in cards:
            if verdicts[card.item.pk]:
                card.state = "approved" if card.is_approved else "marked" if card.marks else "changed"
        return cards

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs)
        if self.actor.is_lead:
            reviewers = set(possible_reviewers().values_list("pk", flat=True))
            waiting = (card for card in context["cards"] if card.state == "waiting")
            context["deadlocked"] = [card for card in waiting if reviewers <= set(card.item.writers)]
        return context

    def approve(self, shown: list[Seen]) -> Outcome:
        return approve_each(self.actor, self.batch, shown)

    def mark(self, seen: Seen, objection: Objection) -> Verdict:
        return mark(self.actor, seen, objection, self.batch)


class BatchSummary(BatchMixin, Page):
    template_name = "review/summary.html"

    def get_title(self) -> str:
        return str(self.batch)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        entries = self.batch.entries.current().select_related("verdict", "item__document")
        verdicts = [(entry.item, entry.verdict) for entry in entries]
        others = [
            open.batch for open in open_batches(self.actor) if open.approvable and open.batch != self.batch
        ]
        others.sort(key=lambda batch: batch.document != self.batch.document)
        return super().get_context_data(
            approved=[item for item, verdict in verdicts if verdict and not verdict.is_mark],
            marked=[(item, verdict) for item, verdict in verdicts if verdict and verdict.is_mark],
            waiting=[item for item, verdict in verdicts if not verdict],
            next_batch=next(iter(others), None),
            **kwargs,
        )


class Waive(BatchMixin, Button):
    role = Role.LEAD

    def act(self) -> str:
        writers = waive(self.actor, Seen.parse(self.request.POST.get("seen", "")))
        return f"{listed(writer.username for writer in writers)} may now approve the last change."

    def get_return_url(self) -> str:
        return self.batch.get_absolute_url()
