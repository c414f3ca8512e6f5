"""Marks outside a batch: the sweep, a single mark, and the editors' list of what to fix."""

from functools import cached_property
from typing import Any

from django.core.paginator import Page as PageOfRows
from django.core.paginator import Paginator
from django.shortcuts import get_object_or_404
from django.urls import reverse

from closer_cms.accounts.roles import Role
from closer_cms.library.models import Document, Item
from closer_cms.library.pages import DocumentMixin
from closer_cms.review.actions.verdicts import withdraw
from closer_cms.review.admin.cards import Card, cards_for
from closer_cms.review.admin.desk import Desk
from closer_cms.review.models import Verdict
from closer_cms.review.queue import marks_to_fix
from closer_cms.site.pages import Button, Page

PER_PAGE = 50


class Sweep(DocumentMixin, Desk):
    """A document's questions, shipped ones included, to read through and mark."""

    role = Role.REVIEWER
    template_name = "review/sweep.html"

    def get_title(self) -> str:
        return f"Sweep {self.request.GET.get('group', '').title() or self.document}"

    def get_document(self) -> Document:
        return self.document

    def get_finish_url(self) -> str:
        return f"{reverse('review:to_fix')}?document={self.document.pk}"

    @cached_property
    def page(self) -> PageOfRows[Item]:
        group = self.request.GET.get("group")
        items = [item for item in self.contents.live if group in (None, item.group)]
        return Paginator(items, PER_PAGE).get_page(self.request.GET.get("page"))

    def get_cards(self) -> list[Card]:
        cards = cards_for(self.actor, self.contents, list(self.page))
        for card in cards:
            card.state = "marked" if card.marks else "waiting"
        return cards


class MarkOne(Desk):
    role = Role.REVIEWER

    @cached_property
    def item(self) -> Item:
        return get_object_or_404(Item.objects.select_related("document"), pk=self.kwargs["pk"])

    def get_title(self) -> str:
        return f"Mark {self.item.key}"

    def get_document(self) -> Document:
        return self.item.document

    def get_finish_url(self) -> str:
        return self.item.get_absolute_url()

    def get_cards(self) -> list[Card]:
        return cards_for(self.actor, self.contents, [self.item])


class Withdraw(Button):
    role = Role.REVIEWER

    def act(self) -> str:
        withdraw(self.actor, get_object_or_404(Verdict, pk=self.kwargs["pk"], is_mark=True))
        return "The mark is withdrawn."

    def get_return_url(self) -> str:
        return reverse("review:to_fix")


class ToFix(Page):
    template_name = "review/to_fix.html"

    def get_title(self) -> str:
        return "To fix"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        marks = marks_to_fix()
        if (document := self.request.GET.get("document", "")).isdecimal():
            marks = marks.filter(item__document__pk=document[:18])
        page = Paginator(marks, 2 * PER_PAGE).get_page(self.request.GET.get("page"))
        return super().get_context_data(page=page, **kwargs)
