"""One row for each thing that an action did."""

from django.contrib.auth.models import User
from django.db import models


class Event(models.Model):
    """Documents and items are named by number, since the library stands above this app."""

    kind = models.CharField(max_length=40, help_text="Such as “release.made”.")
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    happened_at = models.DateTimeField(auto_now_add=True, db_index=True)
    document_id = models.PositiveBigIntegerField(null=True, db_index=True)
    item_id = models.PositiveBigIntegerField(null=True)
    details = models.JSONField(default=dict, help_text="Ids, counts and names. Never content or a secret.")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.kind
