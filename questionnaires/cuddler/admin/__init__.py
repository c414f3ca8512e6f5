from django.contrib import admin

from closer_cms.workspace.admin.documents import DocumentListAdmin
from questionnaires.cuddler.format import FORMAT
from questionnaires.cuddler.models import QuestionnaireDocument


@admin.register(QuestionnaireDocument)
class QuestionnaireList(DocumentListAdmin):
    format = FORMAT
    empty_text = "No questionnaires yet. Start a new one, or import a .process.json file."
