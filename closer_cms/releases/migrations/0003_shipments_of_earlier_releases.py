"""Records which revisions each existing release, and each import as shipped, holds.

Releases were made of whole drafts, so each holds what its documents' history says was in use at that moment.
"""

from typing import Any

from django.db import migrations


def record_shipments(apps: Any, schema_editor: Any) -> None:
    Shipment, Release = apps.get_model("releases", "Shipment"), apps.get_model("releases", "Release")
    documents = apps.get_model("library", "Document").objects.all()
    for document in documents.filter(came_as_shipped=True):
        imported = _held_at(apps, document, document.changes.order_by("pk").first().made_at)
        verdicts = apps.get_model("review", "Verdict").objects.filter(item__document=document, by_import=True)
        sound = {str(pk) for pk in verdicts.values_list("item", flat=True)}
        revisions = {item: revision for item, revision in imported.items() if item in sound}
        Shipment.objects.create(document=document, revisions=revisions)

    by_identity = {(each.format_name, each.key): each for each in documents.filter(is_deleted=False)}
    before: dict[tuple[str, str], object] = {}
    for release in Release.objects.order_by("pk").iterator():
        now = _fingerprints(release.manifest)
        target = Release.objects.filter(name=release.manifest.get("rollback_to", "")).first()
        for identity in sorted(before.keys() | now.keys()):
            if before.get(identity) == now.get(identity):
                continue
            document = by_identity[identity]
            shipment = Shipment(document=document, release=release, is_rollback=target is not None)
            if identity in now and target:
                then = Shipment.objects.filter(document=document, release__lte=target.pk).latest("pk")
                shipment.revisions, shipment.version = then.revisions, then.version
            elif identity in now:
                shipment.revisions = _held_at(apps, document, release.released_at)
                shipment.version = document.changes.filter(made_at__lte=release.released_at).count()
            shipment.save()
        before = now

    for document in documents.exclude(released_version=None):  # a rollback counted as a version too
        latest = Shipment.objects.filter(document=document).latest("pk")
        Shipment.objects.filter(pk=latest.pk).update(version=document.released_version)


def _fingerprints(manifest: Any) -> dict[tuple[str, str], object]:
    files: dict[tuple[str, str], list[object]] = {}
    for file in manifest["files"]:
        files.setdefault((file["format"], file["id"]), []).append(file)
    entries = {(entry["format"], entry["id"]): entry for entry in manifest["documents"]}
    return {identity: (files[identity], entry.get("plan")) for identity, entry in entries.items()}


def _held_at(apps: Any, document: Any, moment: Any) -> dict[str, int]:
    revisions = apps.get_model("library", "Revision").objects.filter(
        item__document=document, change__made_at__lte=moment
    )
    rows = revisions.order_by("pk").values_list("item", "pk", "shelf", "change__document")
    newest = {
        item: pk if shelf == "live" and owner == document.pk else None for item, pk, shelf, owner in rows
    }
    order = document.changes.filter(made_at__lte=moment, order__isnull=False).latest("pk").order
    return {str(item): pk for item in order if (pk := newest.get(item))}


def forget_shipments(apps: Any, schema_editor: Any) -> None:
    apps.get_model("releases", "Shipment").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("releases", "0002_shipment"), ("review", "0001_initial")]
    operations = [migrations.RunPython(record_shipments, forget_shipments)]
