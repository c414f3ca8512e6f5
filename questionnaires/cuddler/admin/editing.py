"""The pages on which a questionnaire's header and questions are written."""

from functools import cached_property
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse

from closer_cms.accounts.roles import Role
from closer_cms.core.findings import Finding
from closer_cms.library.contents import Contents
from closer_cms.library.models import Item
from closer_cms.site.pages import RoleView
from closer_cms.workspace.admin.items import ItemPage
from questionnaires.cuddler.actions.header import create_questionnaire, save_header
from questionnaires.cuddler.actions.questions import add_question, save_question
from questionnaires.cuddler.admin.forms import HeaderForm, NewQuestionForm, QuestionForm
from questionnaires.cuddler.admin.links import Arrivals
from questionnaires.cuddler.drawing import url_of_row
from questionnaires.cuddler.format import FORMAT
from questionnaires.cuddler.templatetags.cuddler import markdown


class EditorPage(ItemPage):
    format = FORMAT

    @cached_property
    def contents(self) -> Contents:
        assert self.document
        return Contents.of(self.document)

    def get_findings(self) -> list[Finding]:
        return [fault for fault in FORMAT.faults(self.contents) if fault.item == self.item]


class HeaderPage(EditorPage):
    form_class = HeaderForm
    template_name = "cuddler/header.html"

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"questions": self.contents.live if self.item else []}

    def act(self, form: HeaderForm) -> str:
        assert self.item
        save_header(self.actor, self.item, form.content(), form.cleaned_data["stamp"])
        self.succeed("Saved the details.")
        return self.url_after_saving(self.item, self.item.document.get_absolute_url())


class NewQuestionnairePage(HeaderPage):
    role = Role.EDITOR

    def act(self, form: HeaderForm) -> str:
        document = create_questionnaire(self.actor, form.content())
        self.succeed(f"Created “{document}”. Now write its first question.")
        return self.url_after_saving(document.items.get(), reverse("cuddler:add", args=[document.pk]))


class QuestionPage(EditorPage):
    form_class = QuestionForm
    template_name = "cuddler/question.html"

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"contents": self.contents}

    def act(self, form: QuestionForm) -> str:
        assert self.item
        save_question(self.actor, self.item, form.content(), form.cleaned_data["stamp"])
        return self.saved(self.item, form.cleaned_data["title"])

    def saved(self, item: Item, title: str) -> str:
        self.succeed(f"Saved “{title}”.")
        if "_add_next" in self.request.POST:
            return reverse("cuddler:add", args=[item.document_id], query={"after": item.pk})
        return self.url_after_saving(item, url_of_row(item))

    def arrivals(self) -> Arrivals | None:
        return Arrivals.at(self.item, self.contents) if self.item else None


class NewQuestionPage(QuestionPage):
    role = Role.EDITOR
    form_class = NewQuestionForm

    def get_initial(self) -> dict[str, Any]:
        return {"after": self.request.GET["after"]} if "after" in self.request.GET else {}

    def act(self, form: Any) -> str:
        after = form.places.get(form.cleaned_data["after"])
        item = add_question(self.actor, self.contents.document, form.content(), after)
        return self.saved(item, item.label)


class AnyItemPage(RoleView):
    """Hands over to the page for the item's kind."""

    def get(self, request: HttpRequest, pk: int) -> HttpResponseBase:
        page = HeaderPage if get_object_or_404(Item, pk=pk).is_header else QuestionPage
        return page.as_view()(request, pk=pk)

    post = get


class MarkdownPreview(RoleView):
    def post(self, request: HttpRequest) -> HttpResponse:
        return HttpResponse(markdown(request.POST.get("instructions")))
