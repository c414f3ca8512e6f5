"""Questionnaires in the admin's lists, and walk-throughs that do not fit into an address."""

from django.db import models

from closer_cms.library.fields import ExactJSONField
from closer_cms.library.models import Document


class QuestionnaireDocument(Document):
    """Gives questionnaires a list of their own in the admin."""

    class Meta:
        proxy = True
        verbose_name = "questionnaire"


class KeptWalk(models.Model):
    """The answers of a walk that is long or holds typed text. Its address names it by `key`."""

    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    key = models.CharField(max_length=16, unique=True)
    answers = ExactJSONField()
    walked_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key
