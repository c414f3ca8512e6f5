"""The two pages that make a release. Each shows the library as it is now, also after a refusal."""

from functools import cached_property
from typing import Any, cast

from django import forms
from django.http import QueryDict

from closer_cms.accounts.roles import Role
from closer_cms.core.refusals import Refused
from closer_cms.core.values import counted, listed
from closer_cms.library.models import Document
from closer_cms.releases.actions.freeze import Label
from closer_cms.releases.actions.release import Selection, Shown, release
from closer_cms.releases.actions.roll_back import roll_back
from closer_cms.releases.admin.offers import Offer
from closer_cms.releases.admin.releases import ReleaseMixin, ShowsChanges, releases_trail
from closer_cms.releases.candidates import candidates
from closer_cms.releases.diff import diff_releases
from closer_cms.releases.models import Release
from closer_cms.site.forms import ActionForm, TextField
from closer_cms.site.pages import FormPage
from closer_cms.storage.among import among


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
        posted = cast("QueryDict", self.data)
        changes = {
            pk: " ".join(posted.getlist(f"changes-{pk}")).split()
            for pk in stamps
            if str(pk) in posted.getlist("divided")
        }
        shown = Shown(typed["latest"], stamps)
        return Selection(typed["chosen"], typed["withdraw"], typed["accept_breaking"], shown, changes=changes)


class ReleasingPage(ShowsChanges, FormPage):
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
        if not form.cleaned_data["chosen"] and not form.cleaned_data["withdraw"]:
            raise Refused("Nothing is ticked, so nothing was released. Tick what is to ship.")
        made = release(self.actor, form.cleaned_data["name"], form.cleaned_data["notes"], form.selection())
        documents = listed(f"“{document}”" for document in made.documents) or "nothing"
        behind = sum(map(len, made.left_behind.values()))
        rest = f" {counted(behind, 'change stays', 'changes stay')} behind in the draft." if behind else ""
        self.succeed(f"Released {made.release}, with {documents} new or changed.{rest}")
        return made.release.get_absolute_url()

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        edited = candidates(list(Document.objects.edited_since_release()), self.latest)
        changed = [candidate for candidate in edited if candidate.blockers or not candidate.is_unchanged]
        released = Document.objects.filter(released_version__isnull=False)
        posted = self.request.POST
        offers = [Offer(candidate, posted) for candidate in changed]
        return super().get_context_data(
            offers=sorted(offers, key=lambda offer: (not offer.is_ready, not offer.shipping)),
            can_ship=any(offer.shipping for offer in offers),
            unchanged=released.exclude(pk__in=among(candidate.document.pk for candidate in changed)),
            released=released,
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
