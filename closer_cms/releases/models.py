"""Releases, their files, and what each gave the app. These rows are written once and never change."""

from typing import Self

from django.contrib.auth.models import User
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from closer_cms.library.fields import ExactJSONField
from closer_cms.library.models import Document

LATEST = "latest"


class ReleaseQuerySet(models.QuerySet["Release"]):
    def named(self, name: str) -> Self:
        if name == LATEST:
            return self
        return self.filter(name=name) if name.isprintable() else self.none()  # PostgreSQL chokes on a NUL


class Release(models.Model):
    name = models.CharField(max_length=64)
    notes = models.TextField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    released_at = models.DateTimeField(auto_now_add=True)
    manifest = ExactJSONField()
    credits = ExactJSONField(help_text="Who wrote and who approved each item that changed.")

    objects = ReleaseQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(Lower("name"), name="one_release_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("releases:release", args=[self.name])

    def read_files(self, *paths: str) -> dict[str, bytes]:
        """The named files, or all of them."""
        files = self.files.filter(path__in=paths) if paths else self.files.all()
        return {path: bytes(data) for path, data in sorted(files.values_list("path", "blob__data"))}


class Blob(models.Model):
    """A file's bytes, stored once however many releases hold it."""

    sha256 = models.CharField(primary_key=True, max_length=64)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.sha256


class ReleaseFile(models.Model):
    release = models.ForeignKey(Release, models.PROTECT, related_name="files")
    path = models.TextField()
    blob = models.ForeignKey(Blob, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "path"], name="one_file_per_path")]

    def __str__(self) -> str:
        return self.path


class Shipment(models.Model):
    """What the app has of one document, from one release until the next that changes it."""

    document = models.ForeignKey(Document, models.PROTECT, related_name="shipments")
    release = models.ForeignKey(
        Release, models.PROTECT, null=True, related_name="shipments", help_text="None: imported as shipped."
    )
    revisions = ExactJSONField(
        default=dict, help_text="Each item's revision, by primary keys, in the app's order. Empty: withdrawn."
    )
    faulty = ExactJSONField(default=list, help_text="The items that were imported as shipped with an error.")
    version = models.PositiveIntegerField(
        null=True,
        help_text="The last version of the document that it holds whole, or 0, if a release holds any.",
    )
    is_rollback = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Shipment {self.pk}"

    @property
    def held(self) -> dict[int, int]:
        """`revisions` with numbers for keys, which JSON cannot have."""
        return {int(item): revision for item, revision in self.revisions.items()}


class Token(models.Model):
    """A pipeline's key to the feed. Only its hash is kept."""

    name = models.CharField(max_length=100)
    sha256 = models.CharField(max_length=64, unique=True)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name
