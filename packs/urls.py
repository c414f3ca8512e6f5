from django.urls import path, register_converter
from django.urls.converters import StringConverter

from packs.admin import (
    balance,
    grid,
    pack_forms,
    packs,
    questions,
    report,
    sheet_export,
    sheet_import,
    sheet_marks,
)
from packs.sheets.export import EXTENSIONS


class SheetExtension(StringConverter):
    regex = "|".join(EXTENSIONS)


register_converter(SheetExtension, "sheet")

app_name = "packs"

urlpatterns = [
    path("new/", pack_forms.HeaderPage.as_view(), name="new"),
    path("<int:pk>/", packs.PackPage.as_view(), name="document"),
    path("<int:pk>/plan/", pack_forms.PlanPage.as_view(), name="plan"),
    path("<int:pk>/report/", report.ReportPage.as_view(), name="report"),
    path("<int:pk>/unlock/", report.UnlockPage.as_view(), name="unlock"),
    path("<int:pk>/draw/", report.DrawSample.as_view(), name="draw_sample"),
    path("draws/<int:pk>/", report.DrawPage.as_view(), name="draw"),
    path("<int:document_pk>/write/", questions.QuestionPage.as_view(), name="write"),
    path("<int:document_pk>/preview/", questions.Preview.as_view(), name="preview_new"),
    path("details/<int:pk>/", pack_forms.HeaderPage.as_view(), name="header"),
    path("questions/<int:pk>/", questions.QuestionPage.as_view(), name="item"),
    path("questions/<int:pk>/preview/", questions.Preview.as_view(), name="preview"),
    path("questions/<int:pk>/remove/", questions.Remove.as_view(), name="remove"),
    path("<int:pk>/balance/", balance.BalancePage.as_view(), name="balance"),
    path("grid/", grid.GridPage.as_view(), name="grid"),
    path("from-a-sheet/", sheet_import.ImportAsNewPack.as_view(), name="new_from_sheet"),
    path("<int:pk>/import/", sheet_import.ImportIntoPack.as_view(), name="import_sheet"),
    path("<int:pk>/export.<sheet:extension>", sheet_export.ExportPack.as_view(), name="export"),
    path("export.<sheet:extension>", sheet_export.ExportList.as_view(), name="export_list"),
    path("template.<sheet:extension>", sheet_export.ExportTemplate.as_view(), name="template"),
    path("<int:pk>/marks/", sheet_marks.MarkFromSheet.as_view(), name="mark_sheet"),
    path("<int:pk>/marks.<sheet:extension>", sheet_marks.ExportForMarking.as_view(), name="export_marks"),
]
