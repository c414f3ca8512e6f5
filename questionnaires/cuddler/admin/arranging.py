"""Duplicating, moving and deleting questions."""

from functools import cached_property
from typing import Any

from django.shortcuts import get_object_or_404

from closer_cms.accounts.roles import Role
from closer_cms.core.sources import QUESTION
from closer_cms.library.contents import Contents
from closer_cms.library.models import Item
from closer_cms.library.pages import DocumentMixin, trail_to
from closer_cms.site.pages import Button, FormPage, RoleView
from questionnaires.cuddler.actions.questions import (
    delete_question,
    duplicate_question,
    move_question,
    order_as_asked,
)
from questionnaires.cuddler.admin.forms import DeleteForm, choices_of
from questionnaires.cuddler.admin.links import Arrivals
from questionnaires.cuddler.drawing import url_of_row
from questionnaires.cuddler.format import FORMAT
from questionnaires.cuddler.rules.drafting import default_of
from questionnaires.cuddler.rules.routing import FINISH


class QuestionMixin(RoleView):
    role = Role.EDITOR

    @cached_property
    def item(self) -> Item:
        questions = Item.objects.select_related("document").filter(document__format_name=FORMAT.name)
        return get_object_or_404(questions, kind=QUESTION, pk=self.kwargs["pk"])


class Duplicate(QuestionMixin, Button):
    copy: Item | None = None

    def act(self) -> str:
        self.copy = duplicate_question(self.actor, self.item)
        return f"This is the copy of {self.item.name}. No route leads to it yet."

    def get_return_url(self) -> str:
        return (self.copy or self.item).get_absolute_url()


class Move(QuestionMixin, Button):
    def act(self) -> str:
        is_up = self.request.POST.get("direction") == "up"
        move_question(self.actor, self.item, -1 if is_up else 1)
        return f"Moved {self.item.name} {'up' if is_up else 'down'}. The routes are as they were."

    def get_return_url(self) -> str:
        return f"{url_of_row(self.item)}#question-{self.item.pk}"


class OrderAsAsked(DocumentMixin, Button):
    role = Role.EDITOR
    format = FORMAT

    def act(self) -> str:
        order_as_asked(self.actor, self.document)
        return "The questions now stand in the order in which they are asked."

    def get_return_url(self) -> str:
        return self.document.get_absolute_url()


class DeletePage(QuestionMixin, FormPage):
    form_class = DeleteForm
    template_name = "cuddler/delete.html"

    @cached_property
    def contents(self) -> Contents:
        return Contents.of(self.item.document)

    @cached_property
    def arrivals(self) -> Arrivals:
        return Arrivals.at(self.item, self.contents)

    def get_title(self) -> str:
        return f"{'Retire' if self.item.has_shipped else 'Delete'} {self.item.name}"

    def get_trail(self) -> list[tuple[str, str]]:
        return trail_to(FORMAT, self.item.document)

    def get_form_kwargs(self) -> dict[str, Any]:
        targets = choices_of(item for item in self.contents.live if item != self.item)
        if not self.arrivals.is_entry:
            targets = {FINISH: "Finish", **targets} if self.arrivals.routes else {}
        onward = default_of(self.item.content)
        initial = {"stamp": self.item.stamp, "send_to": onward if onward in targets else ""}
        return super().get_form_kwargs() | {"targets": targets, "initial": initial}

    def act(self, form: DeleteForm) -> str:
        delete_question(
            self.actor, self.item, form.cleaned_data.get("send_to", ""), form.cleaned_data["stamp"]
        )
        self.succeed(f"Removed {self.item.name}. The questionnaire's history can bring it back.")
        return self.item.document.get_absolute_url()
