from functools import cached_property

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ChangeList
from django.http import Http404
from django.urls import reverse

from closer_cms.site.pages import RoleView
from packs.models import Question


class ListedMixin(RoleView):
    """For a view of the questions that the list shows under the same query string."""

    @cached_property
    def changelist(self) -> ChangeList:
        try:
            return admin.site.get_model_admin(Question).get_changelist_instance(self.request)
        except IncorrectLookupParameters as error:
            raise Http404("The list has no such filter.") from error

    @property
    def list_url(self) -> str:
        return f"{reverse('admin:packs_question_changelist')}?{self.request.GET.urlencode()}"

    def get_trail(self) -> list[tuple[str, str]]:
        return [("Questions", self.list_url)]
