"""What the pages that work on the list's questions build on."""

from functools import cached_property
from urllib.parse import urlencode

from django.contrib import admin
from django.urls import reverse

from closer_cms.library.models import Document
from closer_cms.library.pages import trail_to
from closer_cms.site.pages import RoleView
from packs.admin.changelist import QuestionList
from packs.format import FORMAT
from packs.models import Question


def questions_url(pack: Document, **filters: str) -> str:
    return f"{reverse('admin:packs_question_changelist')}?{urlencode({'pack': pack.pk, **filters})}"


def is_key(text: str) -> bool:
    """Whether a posted value could be a row's primary key."""
    return text.isdecimal() and len(text) < 19


class ListedMixin(RoleView):
    """For a view of the questions that the list shows under the same query string."""

    @cached_property
    def changelist(self) -> QuestionList:
        return self.read_list()

    def read_list(self) -> QuestionList:
        changelist = admin.site.get_model_admin(Question).get_changelist_instance(self.request)
        assert isinstance(changelist, QuestionList)
        return changelist

    @property
    def list_url(self) -> str:
        return reverse("admin:packs_question_changelist") + self.changelist.get_query_string({"start": None})

    def get_trail(self) -> list[tuple[str, str]]:
        pack = self.changelist.pack
        return [*(trail_to(FORMAT, pack) if pack else []), ("Questions", self.list_url)]
