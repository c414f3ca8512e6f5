from django.db.models import F

from closer_cms.accounts.roles import Actor, Role
from closer_cms.core.refusals import Refused, Stale
from closer_cms.library.actions.ship import record_shipped
from closer_cms.library.contents import Contents
from closer_cms.library.models import Document
from closer_cms.releases.actions.freeze import Label, check_label, freeze
from closer_cms.releases.diff import diff_releases, differing
from closer_cms.releases.models import Release
from closer_cms.releases.snapshot import Snapshot, snapshots_in
from closer_cms.storage.lock import library_lock


def roll_back(
    actor: Actor,
    target: Release,
    label: Label,
    *,
    accept_breaking: bool = False,
    shown_latest: str | None = None,
) -> Release:
    """A new release with an earlier one's files. Drafts stay as they are."""
    actor.require(Role.LEAD, "roll back")
    with library_lock():
        latest = Release.objects.latest("pk")
        if shown_latest not in (None, latest.name):
            raise Stale(f"{latest} was released after this page was shown. Check the changes again.")
        diffs = diff_releases(latest, target)
        if not diffs:
            raise Refused(
                f"The latest release holds the same files as {target}. There is nothing to roll back."
            )
        if any(diff.breaking for diff in diffs) and not accept_breaking:
            raise Refused("Going back could break stored answers. Confirm that first.")
        check_label(label)
        manifest = {key: target.manifest[key] for key in ("self_review", "files", "documents")}
        made = freeze(actor, label, {"rollback_to": target.name, **manifest}, {}, diffs, credits=[])
        changing = differing(latest, target)
        snapshots = snapshots_in(target, changing)
        for format_name, key in changing:
            document = Document.objects.get(format_name=format_name, key=key, is_deleted=False)
            _record(document, snapshots.get(document.identity))
    return made


def _record(document: Document, snapshot: Snapshot | None) -> None:
    contents, held = Contents.of(document), snapshot.items if snapshot else {}
    shipped = (item for item in contents.items if item.has_shipped)
    record_shipped(
        contents, {item: held[item.kind, item.key] for item in shipped if (item.kind, item.key) in held}
    )
    # The release holds some earlier version, so the draft counts as one past it.
    Document.objects.filter(pk=document.pk).update(
        released_version=F("version") if snapshot else None, version=F("version") + 1
    )
