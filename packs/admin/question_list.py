from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ChangeList
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from closer_cms.accounts.roles import actor_of
from closer_cms.core.sources import QUESTION
from closer_cms.library.models import Document, Item
from closer_cms.review.state import Review
from closer_cms.site.pages import ListAdmin
from closer_cms.workspace.templatetags.closer import badge
from packs.admin.bulk_actions import ACTIONS, CHOICES
from packs.admin.question_filters import FILTERS
from packs.models import FORMAT_NAME
from packs.rules.questions import TYPES
from packs.sheets.export import EXTENSIONS


class QuestionList(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        try:
            super().get_results(request)
        except (
            IncorrectLookupParameters
        ):  # a change has emptied this page; the stock list would drop its filters
            self.page_num = self.model_admin.get_paginator(
                request, self.queryset, self.list_per_page
            ).num_pages
            super().get_results(request)
        review = Review.of(self.result_list)
        for question in self.result_list:
            question.state = review.state_of(question)


class QuestionAdmin(ListAdmin):
    list_display = ["question", "question_type", "access", "depth", "review"]
    list_filter = (*FILTERS,)
    search_fields = ["search_text"]
    ordering = ["document_id", "position", "pk"]
    empty_text = "There is no question yet. Open a pack to write one."

    class Media:
        css = {"all": ["packs/workbench.css"]}

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return QuestionList

    def get_queryset(self, request: HttpRequest) -> QuerySet[Item]:
        packs = Document.objects.filter(format_name=FORMAT_NAME, is_deleted=False)
        questions = super().get_queryset(request).filter(kind=QUESTION, document__in=packs)
        return questions.defer("content", "shipped", "search_text")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Item], search_term: str
    ) -> tuple[QuerySet[Item], bool]:
        # SQLite ignores case in ASCII only, so both sides are folded here.
        return super().get_search_results(request, queryset, search_term.casefold())

    def get_buttons(self, request: HttpRequest) -> list[tuple[str, str]]:
        pack, query = request.GET.get("pack", ""), request.GET.urlencode()
        buttons = []
        if actor_of(request).is_editor:
            if pack.isdecimal():
                buttons.append(("Write a question", reverse("packs:write", args=[pack])))
            buttons.append(("Edit in a grid", f"{reverse('packs:grid')}?{query}"))
            for extension in EXTENSIONS:
                url = reverse("packs:export_list", args=[extension])
                buttons.append((f"Export {extension.upper()}", f"{url}?{query}"))
        return (
            [*buttons, ("Open the pack", reverse("packs:document", args=[pack]))]
            if pack.isdecimal()
            else buttons
        )

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        return ACTIONS if actor_of(request).is_editor else {}

    def get_action_choices(self, request: HttpRequest, default_choices: Any = None) -> list[Any]:
        return [("", "Choose what to do"), *CHOICES]

    def action_checkbox(self, question: Item) -> SafeString:
        # The stock one renders a widget's template for each row.
        return format_html(
            '<input type="checkbox" name="_selected_action" value="{}" class="action-select" aria-label="Select {}">',
            question.pk,
            question.name,
        )

    @admin.display(ordering="label")
    def question(self, question: Item) -> str:
        url = reverse("packs:item", args=[question.pk])
        return format_html('<a href="{}">{}</a> <span class="quiet">{}</span>', url, question, question.key)

    @admin.display(description="Type", ordering="facets__type")
    def question_type(self, question: Item) -> str:
        return TYPES.get(question.facets["type"], question.facets["type"])

    @admin.display(ordering="facets__access")
    def access(self, question: Item) -> str:
        return question.facets["access"].title()

    @admin.display(ordering="facets__depth")
    def depth(self, question: Item) -> str:
        return question.facets["depth"].title()

    def review(self, question: Any) -> str:
        return badge(question.state)
