"""Makes a release that holds an earlier one's files again."""

from closer_cms.accounts.roles import Actor, Role
from closer_cms.core.refusals import Refused, Stale
from closer_cms.events.record import record
from closer_cms.library.contents import Contents
from closer_cms.library.models import Document
from closer_cms.releases.actions.freeze import Label, check_label, freeze
from closer_cms.releases.actions.shipments import ship_again
from closer_cms.releases.diff import diff_releases, differing
from closer_cms.releases.models import Release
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
        documents = [
            Document.objects.get(format_name=format_name, key=key, is_deleted=False)
            for format_name, key in differing(latest, target)
        ]
        for contents in Contents.one_at_a_time(documents):
            ship_again(made, contents, target)
        keys = [document.pk for document in documents]
        record(actor, "release.made", name=made.name, documents=keys, rolls_back_to=target.name)
    return made
