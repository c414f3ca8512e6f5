"""What the pages under Team share: their tabs, and a choice between the library and one document."""

from functools import cached_property
from typing import Any

from django.urls import reverse

from closer_cms.library.models import Document
from closer_cms.library.pages import trail_to
from closer_cms.site.pages import Page
from closer_cms.team.admin.lookups import row_named

TABS = {
    "Activity": "team:activity",
    "Report": "team:report",
    "Open threads": "team:threads",
    "Who has what": "team:assignments",
    "Guide": "team:guide",
}
LEADS_TABS = {"Notifications": "team:messages", "Formats": "team:formats"}


class TeamPage(Page):
    """`?document=` narrows it to one. Templates extend team/section.html."""

    heading = ""

    @cached_property
    def document(self) -> Document | None:
        return row_named(self.request, "document", Document.objects.all())

    def get_title(self) -> str:
        return f"{self.heading}: {self.document}" if self.document else self.heading

    def get_trail(self) -> list[tuple[str, str]]:
        if self.document:
            return trail_to(self.document.format, self.document)
        return [("Team", reverse("team:activity"))]

    def url_of(self, name: str) -> str:
        return reverse(name) + (f"?document={self.document.pk}" if self.document else "")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        names = TABS | (LEADS_TABS if self.actor.is_lead and not self.document else {})
        tabs = [
            (label, self.url_of(name), reverse(name) == self.request.path) for label, name in names.items()
        ]
        return super().get_context_data(tabs=tabs, document=self.document, **kwargs)
