"""The two pages that make a release. Each shows the library as it is now, also after a refusal."""

from functools import cached_property
from typing import Any

from django import forms

from closer_cms.accounts.roles import Role
from closer_cms.core.refusals import Refused
from closer_cms.core.values import listed
from closer_cms.library.models import Document
from closer_cms.releases.actions.freeze import Label
from closer_cms.releases.actions.release import Selection, Shown, release
from closer_cms.releases.actions.roll_back import roll_back
from closer_cms.releases.admin.releases import ReleaseMixin, releases_trail
from closer_cms.releases.candidates import candidates
from closer_cms.releases.diff import diff_releases
from closer_cms.releases.models import Release
from closer_cms.site.forms import ActionForm, TextField
from closer_cms.site.pages import FormPage


class ReleaseForm(ActionForm):
    name = TextField(required=True, help_text="Such as 2027.01 or v1.4. It becomes part of the feed's URLs.")
    notes = TextField(rows=3, help_text="For the app team. NOTES.md lists the changes by itself.")
    accept_breaking = forms.BooleanField(
        label="I have checked what could break stored answers", required=False
    )
    latest = forms.CharField(required=False)


class SelectionForm(ReleaseForm):
    chosen = forms.ModelMultipleChoiceField(
        Document.objects.all(), required=False, widget=forms.MultipleHiddenInput
    )
    withdraw = forms.ModelMultipleChoiceField(
        Document.objects.all(), required=False, widget=forms.MultipleHiddenInput
    )

    def selection(self) -> Selection:
        typed = self.cleaned_data
        stamps = {document.pk: self.data.get(f"stamp-{document.pk}", "") for document in typed["chosen"]}
        return Selection(
            typed["chosen"], typed["withdraw"], typed["accept_breaking"], Shown(typed["latest"], stamps)
        )


class ReleasingPage(FormPage):
    role = Role.LEAD

    @cached_property
    def latest(self) -> Release | None:
        return Release.objects.defer("credits").first()

    def get_trail(self) -> list[tuple[str, str]]:
        return releases_trail()

    def refused(self, form: Any, refusal: Refused) -> None:
        super().refused(form, refusal)
        form.data = form.data.copy()
        form.data.pop("accept_breaking", None)  # what it confirmed may no longer be what is on show


class PreparePage(ReleasingPage):
    form_class = SelectionForm
    template_name = "releases/prepare.html"

    def get_title(self) -> str:
        return "Prepare a release"

    def act(self, form: SelectionForm) -> str:
        made = release(self.actor, form.cleaned_data["name"], form.cleaned_data["notes"], form.selection())
        documents = listed(f"“{document}”" for document in made.documents) or "nothing"
        self.succeed(f"Released {made.release}, with {documents} new or changed.")
        return made.release.get_absolute_url()

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        edited = candidates(list(Document.objects.edited_since_release()), self.latest)
        changed = [candidate for candidate in edited if candidate.blockers or not candidate.is_unchanged]
        released = Document.objects.filter(released_version__isnull=False)
        posted = self.request.POST
        return super().get_context_data(
            ready=[candidate for candidate in changed if not candidate.blockers],
            blocked=[candidate for candidate in changed if candidate.blockers],
            unchanged=released.exclude(pk__in=[candidate.document.pk for candidate in changed]),
            released=released,
            left_out=set(posted.getlist("offered")) - set(posted.getlist("chosen")),
            withdrawing=posted.getlist("withdraw"),
            **kwargs,
        )


class RollBackPage(ReleaseMixin, ReleasingPage):
    form_class = ReleaseForm
    template_name = "releases/roll_back.html"

    def get_title(self) -> str:
        return f"Roll back to {self.release}"

    def act(self, form: ReleaseForm) -> str:
        typed = form.cleaned_data
        made = roll_back(
            self.actor,
            self.release,
            Label(typed["name"], typed["notes"]),
            accept_breaking=typed["accept_breaking"],
            shown_latest=typed["latest"],
        )
        self.succeed(f"Released {made} with the files of {self.release}. The drafts are as they were.")
        return made.get_absolute_url()

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(diffs=diff_releases(self.latest, self.release), **kwargs)
