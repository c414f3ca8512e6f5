"""Writes a release's rows. The last step of releasing and of rolling back, inside their lock."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from closer_cms.accounts.roles import Actor
from closer_cms.core import manifest as manifests
from closer_cms.core.canonical import JsonObject, sha256, to_bytes
from closer_cms.core.file_names import as_on_disk
from closer_cms.core.refusals import Refused
from closer_cms.core.values import quoted
from closer_cms.releases.diff import DocumentDiff
from closer_cms.releases.models import LATEST, Blob, Release, ReleaseFile
from closer_cms.releases.notes import write_notes

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._+-]{0,63}")


@dataclass(frozen=True)
class Label:
    name: str
    notes: str = ""


def check_label(label: Label) -> None:
    if not NAME.fullmatch(label.name) or label.name.lower() == LATEST:
        raise Refused(
            f"{quoted(label.name)} cannot name a release, as it becomes part of URLs and file names. Use up to "
            "64 letters, digits, dots and dashes, such as 2027.01 or v1.4, and not “latest”."
        )
    if Release.objects.filter(name__iexact=label.name).exists():
        raise Refused(
            f"There is a release {quoted(label.name)} already, and it never changes. Use a new name."
        )


def freeze(
    actor: Actor,
    label: Label,
    manifest: JsonObject,
    new_files: Mapping[str, bytes],
    diffs: list[DocumentDiff],
    credits: list[JsonObject],
) -> Release:
    """`new_files` need hold only those that no earlier release has."""
    on_disk = Counter(as_on_disk(file["path"]) for file in manifest["files"])
    if clash := next((path for path, uses in on_disk.items() if uses > 1), None):
        raise Refused(
            f"Two documents would ship as {clash}. Release both with their new names, or rename one."
        )
    manifest = {"manifest_version": manifests.VERSION, "release": label.name, **manifest}
    own_files = {
        manifests.NAME: to_bytes(manifest),
        manifests.NOTES: write_notes(manifest, label.notes, diffs),
    }
    blobs = [Blob(sha256(data), data) for data in (*new_files.values(), *own_files.values())]
    Blob.objects.bulk_create(blobs, ignore_conflicts=True)
    release = Release.objects.create(
        name=label.name, notes=label.notes, author=actor.user, manifest=manifest, credits=credits
    )
    sums = {file["path"]: file["sha256"] for file in manifest["files"]}
    sums |= {path: sha256(data) for path, data in own_files.items()}
    ReleaseFile.objects.bulk_create(
        ReleaseFile(release=release, path=path, blob_id=sums[path]) for path in sums
    )
    return release
