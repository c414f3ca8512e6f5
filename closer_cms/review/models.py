from typing import Self

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.urls import reverse

from closer_cms.core.sources import HEADER
from closer_cms.library.models import DELETION_HASH, Document, Item, Revision, Shelf


class Scope(models.TextChoices):
    """How much of a marked question is to change."""

    PROMPT_ONLY = "prompt_only"
    OPTIONS_ONLY = "options_only"
    PROMPT_AND_OPTIONS = "prompt_and_options"
    METADATA_ONLY = "metadata_only"
    DELETE_OR_REPLACE = "delete_or_replace"


class VerdictQuerySet(models.QuerySet["Verdict"]):
    def standing(self) -> Self:
        return self.filter(withdrawn_at=None)

    def approvals(self) -> Self:
        return self.standing().filter(is_mark=False)

    def marks(self) -> Self:
        return self.standing().filter(is_mark=True)

    def not_overruled(self) -> Self:
        """A later approval closes a mark, and a later mark outranks an approval."""
        later = Verdict.objects.standing().filter(item=OuterRef("item"), pk__gt=OuterRef("pk"))
        return self.filter(~Exists(later.exclude(is_mark=OuterRef("is_mark"))))

    def open_marks(self) -> Self:
        return self.marks().not_overruled()


class Verdict(models.Model):
    """An approval of the words with this hash, or a mark on the item whatever its words become."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="verdicts")
    words_hash = models.CharField(max_length=64)
    reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    given_at = models.DateTimeField(auto_now_add=True)
    is_mark = models.BooleanField(default=False)
    reasons = models.JSONField(default=list)
    scope = models.CharField(max_length=20, choices=Scope, blank=True)
    note = models.TextField(blank=True)
    by_import = models.BooleanField(default=False, help_text="Stands for an import as shipped.")
    is_self_review = models.BooleanField(default=False)
    withdrawn_at = models.DateTimeField(null=True)
    withdrawn_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    objects = VerdictQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["item"], condition=Q(is_mark=True), name="marks_by_item")]

    def __str__(self) -> str:
        return "Mark" if self.is_mark else "Approval"


def is_patched() -> Exists:
    """For a query of marks: whether the item has been changed, in any way, since the mark."""
    return Exists(Revision.objects.filter(item=OuterRef("item"), change__made_at__gt=OuterRef("given_at")))


class Batch(models.Model):
    document = models.ForeignKey(Document, models.PROTECT, related_name="batches")
    group = models.CharField(max_length=40, blank=True)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    submitted_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return f"{self.document}, {self.group.title() + ' ' if self.group else ''}batch {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("review:batch", args=[self.pk])


class EntryQuerySet(models.QuerySet["Entry"]):
    def current(self) -> Self:
        """Leaves out items that were deleted, or moved to another pack or day, after they were submitted."""
        deleted = Q(item__shelf=Shelf.REMOVED) & ~Q(item__words_hash=DELETION_HASH)
        in_its_group = Q(batch__group="") | Q(item__kind=HEADER) | Q(item__group=F("batch__group"))
        here = Q(item__document=F("batch__document"), batch__document__is_deleted=False)
        return self.filter(here, in_its_group, ~deleted)

    def waiting(self) -> Self:
        return self.current().filter(verdict=None)


class Entry(models.Model):
    """An item's place in a batch. It waits until any verdict is given on the item."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="entries")
    item = models.ForeignKey(Item, models.PROTECT, related_name="entries")
    verdict = models.ForeignKey(Verdict, models.PROTECT, null=True, related_name="entries")

    objects = EntryQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "entries"

    def __str__(self) -> str:
        return f"Entry {self.pk}"


class Waiver(models.Model):
    """A lead's leave for an earlier writer to approve a later one's words, when nobody else could."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="waivers")
    words_hash = models.CharField(max_length=64)
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    lead = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    granted_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Waiver for {self.reviewer}"
