"""The list of pack questions: the admin's change list, with its own filters and rows."""

from typing import Any

from django.contrib import messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.views.main import ChangeList
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from closer_cms.accounts.roles import actor_of
from closer_cms.core.sources import QUESTION
from closer_cms.library.models import Document, Item
from closer_cms.site.pages import ListAdmin
from packs.admin.bulk_actions import ACTIONS, CHOICES
from packs.admin.changelist import QuestionList
from packs.admin.listed import is_key
from packs.models import FORMAT_NAME


class QuestionAdmin(ListAdmin):
    change_list_template = "packs/questions.html"

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return QuestionList

    def get_queryset(self, request: HttpRequest) -> QuerySet[Item]:
        packs = Document.objects.filter(format_name=FORMAT_NAME, is_deleted=False)
        return super().get_queryset(request).filter(kind=QUESTION, document__in=packs).defer("search_text")

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        return ACTIONS if actor_of(request).is_editor else {}

    def get_action_choices(self, request: HttpRequest, default_choices: Any = None) -> list[Any]:
        return [("", "Choose what to do"), *CHOICES]

    def response_action(self, request: HttpRequest, queryset: QuerySet[Item]) -> HttpResponse | None:
        if not all(map(is_key, request.POST.getlist(ACTION_CHECKBOX_NAME))):
            messages.error(request, "The selection could not be read, so nothing was changed. Select again.")
            return None
        return super().response_action(request, queryset)
