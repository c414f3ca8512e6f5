"""Importing a sheet in the browser: choose or paste it, read the preview, confirm."""

from abc import ABC, abstractmethod
from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from closer_cms.accounts.roles import Role
from closer_cms.core.findings import Finding, errors
from closer_cms.core.reading import check_size
from closer_cms.core.refusals import Refused
from closer_cms.library.models import Document
from closer_cms.library.pages import DocumentMixin, trail_to
from closer_cms.site.forms import ActionForm, TextField
from closer_cms.site.pages import Page
from closer_cms.workspace.admin.documents import MOST_FINDINGS_SHOWN
from closer_cms.workspace.admin.importing import CarriedFiles
from packs.actions.import_sheet import NewPack, SheetImport, import_sheet, preview_sheet
from packs.admin.pack_forms import HeaderForm
from packs.format import FORMAT
from packs.rules.ids import slug
from packs.rules.plan import DAILY_ID
from packs.sheets.book import place_of
from packs.sheets.table import SUFFIXES

MOST_ROWS_SHOWN = 600
MOST_WARNINGS_OF_A_RULE = 5  # the rest are folded away, or one hint would push the rows out of sight
PASTED = "pasted rows"


class SheetForm(ActionForm):
    """A sheet as a file, or as rows from the clipboard."""

    upload = forms.Field(
        label="File",
        required=False,
        widget=forms.FileInput({"accept": ",".join(SUFFIXES)}),
        help_text="XLSX, CSV or TSV.",
    )
    pasted = forms.CharField(
        label="Or paste rows",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 4, "wrap": "off"}),
        help_text="Copy them from your spreadsheet, with the header row.",
    )

    def chosen_sheet(self) -> dict[str, bytes]:
        upload, pasted = self.cleaned_data["upload"], self.cleaned_data["pasted"]
        if upload:
            check_size(upload.size)
            return {upload.name: upload.read()}
        if pasted.strip():
            return {PASTED: pasted.encode("utf-8-sig")}
        if carried := self.cleaned_data.get("carried"):
            return carried
        raise Refused("Choose a file, or paste some rows.")


class ImportSheetForm(SheetForm):
    to_bench = forms.BooleanField(
        label="Put new rows on the bench",
        required=False,
        help_text="A new row with no access goes there anyway.",
    )
    repair = forms.BooleanField(
        label="Import to repair",
        required=False,
        help_text="Take the rows in even if they break the pack's rules, and mend them here.",
    )
    overwrite = forms.BooleanField(label="Overwrite these unreleased edits", required=False)
    carried = CarriedFiles(required=False)
    stamp = forms.CharField(widget=forms.HiddenInput, required=False)


class NewPackForm(ImportSheetForm):
    title = TextField(help_text="Left empty, it is made from the file's name.")
    plan = HeaderForm.base_fields["plan"]


def finding_rows(findings: list[Finding]) -> dict[str, Any]:
    """The context for packs/sheet_findings.html."""
    error_count = len(errors(findings))
    in_view, folded, seen = [], [], Counter[str]()
    for finding in findings[:MOST_FINDINGS_SHOWN]:
        seen[finding.rule] += 1
        if finding.is_error or seen[finding.rule] <= MOST_WARNINGS_OF_A_RULE:
            in_view.append((place_of(finding), finding))
        else:
            folded.append((place_of(finding), finding))
    return {
        "findings": in_view,
        "folded_findings": folded,
        "error_count": error_count,
        "warning_count": len(findings) - error_count,
        "unshown_count": max(0, len(findings) - MOST_FINDINGS_SHOWN),
    }


class SheetPage(Page, ABC):
    role = Role.EDITOR
    template_name = "packs/import_sheet.html"
    form_class: type[ImportSheetForm] = ImportSheetForm

    @abstractmethod
    def target(self, form: ImportSheetForm, file_name: str) -> Document | NewPack: ...

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self.render_to_response(self.get_context_data(form=self.form_class()))

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = self.form_class(request.POST, request.FILES)
        preview: dict[str, Any] = {}
        try:
            if form.is_valid():
                name, data = form.chosen_sheet().popitem()
                choices = {key: form.cleaned_data[key] for key in ("to_bench", "repair", "overwrite")}
                sheet = SheetImport(name, data, self.target(form, name), **choices)
                # A sheet or a choice that was changed under the preview needs a preview of its own.
                version, _, previewed = form.cleaned_data["stamp"].partition(":")
                is_confirmed = "_confirm" in request.POST and previewed == sheet.fingerprint
                if is_confirmed and (response := self.confirm(sheet, version)):
                    return response
                if "_confirm" in request.POST and not is_confirmed:
                    messages.warning(request, "You changed the sheet or a choice, so here is a new preview.")
                preview = self.preview(sheet)
        except Refused as refusal:
            form.add_error(None, refusal.message)
        if "carried" in preview and form.cleaned_data["upload"]:
            form.data = {**request.POST.dict(), "pasted": ""}  # the file has replaced them
        return self.render_to_response(self.get_context_data(form=form, **preview))

    def preview(self, sheet: SheetImport) -> dict[str, Any]:
        report = preview_sheet(self.actor, sheet)
        return finding_rows(report.with_warnings()) | {
            "report": report,
            "sheet": sheet,
            "stamp": f"{report.stamp}:{sheet.fingerprint}",
            "carried": "" if sheet.name == PASTED else CarriedFiles.pack({sheet.name: sheet.data}),
            "shown": f":{MOST_ROWS_SHOWN}",
            "most_shown": MOST_ROWS_SHOWN,
        }

    def confirm(self, sheet: SheetImport, version: str) -> HttpResponse | None:
        try:
            report = import_sheet(self.actor, sheet, version)
        except Refused as refusal:
            messages.error(self.request, refusal.message)
            return None
        assert report.draft
        self.succeed(f"Imported {sheet.name}: {report.summary}")
        return redirect(report.draft.document)


class ImportIntoPack(DocumentMixin, SheetPage):
    format = FORMAT

    def get_title(self) -> str:
        return "Import a sheet"

    def target(self, form: ImportSheetForm, file_name: str) -> Document:
        return self.document


class ImportAsNewPack(SheetPage):
    form_class = NewPackForm

    def get_title(self) -> str:
        return "New pack from a sheet"

    def get_trail(self) -> list[tuple[str, str]]:
        return trail_to(FORMAT)

    def target(self, form: ImportSheetForm, file_name: str) -> NewPack:
        title, plan = form.cleaned_data["title"], form.cleaned_data["plan"]
        if not title and file_name == PASTED:
            raise Refused("Give the pack a title.")
        title = title or NewPack.named(file_name.rpartition(".")[0] or file_name).title
        return NewPack(DAILY_ID if plan == "daily" else slug(title, most_words=5) or "pack", title, plan)
