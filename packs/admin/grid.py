"""A page of the question list, with text, access and depth editable in place."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from closer_cms.accounts.roles import Role
from closer_cms.core.canonical import JsonObject
from closer_cms.core.diff import in_words
from closer_cms.core.refusals import Refused
from closer_cms.library.contents import Fault
from closer_cms.library.models import Item
from closer_cms.site.forms import ActionForm, TextField, with_stored
from closer_cms.site.pages import Page
from packs.actions.bulk import save_grid
from packs.admin.listed import ListedMixin
from packs.admin.question_filters import titled
from packs.admin.question_form import NOT_SET
from packs.rules.questions import ACCESSES, DEPTHS

CELLS = ("text", "access", "depth")


class Choice(forms.CharField):
    """The rules judge the value, since what a row was offered may have changed since."""

    widget = forms.Select


class GridRow(ActionForm):
    """Each cell also posts what it first showed, so that a row nobody touched is never saved, stale or not."""

    text = TextField(rows=2, show_hidden_initial=True)
    access = Choice(required=False, show_hidden_initial=True)
    depth = Choice(required=False, show_hidden_initial=True)
    stamp = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, item: Item, data: Any = None) -> None:
        shown = {name: in_words(item.content[name]) for name in CELLS if item.content.get(name) is not None}
        super().__init__(data, prefix=str(item.pk), initial=shown | {"stamp": item.stamp})
        self.item = item
        for name, values in (("access", ACCESSES), ("depth", DEPTHS)):
            self.fields[name].widget.choices = with_stored(NOT_SET + titled(values), shown.get(name))
        for name in CELLS:
            self.fields[name].widget.attrs["aria-label"] = f"{name.title()} of {item.name}"

    @property
    def edited_cells(self) -> list[str]:
        return [name for name in CELLS if name in self.changed_data]

    def content(self) -> JsonObject:
        typed = {name: self.cleaned_data[name] for name in self.edited_cells}
        return {key: value for key, value in (self.item.content | typed).items() if value or key not in typed}

    def notice_staleness(self) -> None:
        """Show both versions. Saving again is then a decision, and still changes only the edited cells."""
        if self.edited_cells and self.cleaned_data["stamp"] != self.item.stamp:
            now = ", ".join(self.initial.get(name, f"no {name}") for name in CELLS[1:])
            self.add_error(
                None,
                f"This was changed after you opened the grid. It now reads “{self.item.label}” ({now}). "
                "Save again to put your edit over that.",
            )
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data[self.add_prefix("stamp")] = self.item.stamp


class GridPage(ListedMixin, Page):
    role = Role.EDITOR
    template_name = "packs/grid.html"

    def get_title(self) -> str:
        return "Edit in a grid"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self.show(
            [GridRow(item) for item in self.questions([q.pk for q in self.changelist.result_list])]
        )

    def post(self, request: HttpRequest) -> HttpResponse:
        """The rows are those that were shown, whatever the list holds by now."""
        prefixes = (name.removesuffix("-stamp") for name in request.POST)
        keys = [int(prefix) for prefix in prefixes if prefix.isdecimal() and len(prefix) < 19]
        rows = [GridRow(item, request.POST) for item in self.questions(keys)]
        for row in filter(GridRow.is_valid, rows):
            row.notice_staleness()
        if len(rows) < len(keys):
            return self.show(
                rows, ["Some of these were in a pack that has been deleted. Save again for the rest."]
            )
        if any(row.errors for row in rows):
            return self.show(rows)
        edited = {row.item: row for row in rows if row.edited_cells}
        try:
            saved = save_grid(self.actor, [(item, item.stamp, row.content()) for item, row in edited.items()])
        except Refused as refusal:
            return self.show(rows, _place_errors(refusal, edited))
        self.succeed(f"{saved}." if edited else "Nothing was changed.")
        return redirect(self.next_url(request.get_full_path()))

    def questions(self, keys: list[int]) -> list[Item]:
        found = self.changelist.root_queryset.defer(None).in_bulk(keys)
        return [found[key] for key in keys if key in found]

    def show(self, rows: list[GridRow], refusals: list[str] | None = None) -> HttpResponse:
        page = self.changelist.paginator.get_page(self.changelist.page_num)
        is_refused = self.request.method == "POST"
        return self.render_to_response(
            self.get_context_data(rows=rows, page=page, refusals=refusals, is_refused=is_refused)
        )


def _place_errors(refusal: Refused, rows: dict[Item, GridRow]) -> list[str]:
    """Put each error in its row, and return those that concern a whole pack."""
    general = [] if refusal.findings else [refusal.message]
    for finding in refusal.findings:
        if isinstance(finding, Fault) and finding.item in rows:
            rows[finding.item].show_errors([finding])
        else:
            general.append(finding.message)
    return general
