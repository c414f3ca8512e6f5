from closer_cms.library.models import Document


class QuestionnaireDocument(Document):
    """Gives questionnaires a list of their own in the admin."""

    class Meta:
        proxy = True
        verbose_name = "questionnaire"
