from django.urls import path

from packs.admin import pack_forms, packs, questions, report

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
]
