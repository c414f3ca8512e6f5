"""Check, freeze, record."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import F

from closer_cms.accounts.roles import Actor, Role
from closer_cms.core.canonical import JsonObject, sha256
from closer_cms.core.refusals import Refused, Stale
from closer_cms.library.actions.ship import record_shipped
from closer_cms.library.contents import Contents
from closer_cms.library.models import Document
from closer_cms.releases.actions.freeze import Label, check_label, freeze
from closer_cms.releases.candidates import Candidate, candidates
from closer_cms.releases.diff import diff_of
from closer_cms.releases.models import Release
from closer_cms.releases.snapshot import entries_of, listings_of, snapshots_in
from closer_cms.storage.lock import library_lock

CHANGED = (
    "Content, a plan or an approval changed after this page was shown, so nothing was released. Check again."
)


@dataclass(frozen=True)
class Shown:
    """What a lead saw: the release that was the latest, and each document's `Candidate.stamp`."""

    latest: str
    stamps: Mapping[int, str]


@dataclass(frozen=True)
class Selection:
    only: Collection[Document] | None = None
    """None releases whatever is ready, and holds the rest back."""

    withdraw: Collection[Document] = ()
    accept_breaking: bool = False
    shown: Shown | None = None


@dataclass
class Released:
    release: Release
    documents: list[Document]
    held_back: dict[Document, list[str]] = field(default_factory=dict)


def release(actor: Actor, name: str, notes: str = "", selection: Selection | None = None) -> Released:
    actor.require(Role.LEAD, "release")
    label, selection = Label(name, notes), selection or Selection()
    with library_lock():
        latest = Release.objects.first()
        chosen, held_back = _choose(selection, latest)
        withdrawn = _withdrawals(selection, latest, chosen)
        if not chosen and not withdrawn:
            raise Refused("\n".join(["Nothing is ready to release.", *describe(held_back)]))
        check_label(label)

        diffs = [candidate.diff for candidate in chosen]
        diffs += [
            diff_of(old, None) for old in snapshots_in(latest, (d.identity for d in withdrawn)).values()
        ]
        files = {path: data for candidate in chosen for path, data in candidate.snapshot.files.items()}
        made = freeze(actor, label, _manifest(latest, chosen, withdrawn), files, diffs, _credits(chosen))

        for contents in (candidate.contents for candidate in chosen):
            record_shipped(contents, {item: item.content for item in (contents.header, *contents.live)})
        for contents in Contents.of_each(withdrawn):
            record_shipped(contents, {})
        Document.objects.filter(pk__in=[c.document.pk for c in chosen]).update(released_version=F("version"))
        Document.objects.filter(pk__in=[document.pk for document in withdrawn]).update(released_version=None)
    return Released(made, [candidate.document for candidate in chosen], held_back)


def describe(held_back: Mapping[Document, Sequence[str]]) -> Iterator[str]:
    for document, reasons in held_back.items():
        yield f"Held back: {document.key}. {' '.join(reasons)}"


def _choose(
    selection: Selection, latest: Release | None
) -> tuple[list[Candidate], dict[Document, list[str]]]:
    if selection.only is None:
        documents = Document.objects.edited_since_release()
    else:
        documents = Document.objects.filter(pk__in=[document.pk for document in selection.only])
    found, shown = candidates(list(documents), latest), selection.shown
    if shown and shown.latest != str(latest or ""):
        raise Stale(
            f"{latest} was released after this page was shown, so nothing was released now. Check again."
        )
    if shown and any(shown.stamps.get(candidate.document.pk) != candidate.stamp for candidate in found):
        raise Stale(CHANGED)

    chosen, held_back = [], {}
    for candidate in found:
        if reasons := _objections(candidate, selection):
            held_back[candidate.document] = reasons
        elif not candidate.is_unchanged:
            chosen.append(candidate)
    if held_back and selection.only is not None:
        raise Refused("\n".join(["Nothing was released.", *describe(held_back)]))
    return chosen, held_back


def _objections(candidate: Candidate, selection: Selection) -> list[str]:
    if candidate.document.is_deleted:
        return ["It has been deleted."]
    if candidate.is_withdrawn and selection.only is None:
        return ["It was taken out of the app. Name it to release it again."]
    if candidate.blockers:
        return [blocker.message for blocker in candidate.blockers]
    if not candidate.is_unchanged and candidate.diff.breaking and not selection.accept_breaking:
        return [
            f"This could break stored answers, so it needs confirming: {'; '.join(candidate.diff.breaking)}."
        ]
    return []


def _withdrawals(selection: Selection, latest: Release | None, chosen: list[Candidate]) -> list[Document]:
    released = entries_of(latest).keys() - {candidate.document.identity for candidate in chosen}
    for document in selection.withdraw:
        if document.identity not in released:
            raise Refused(f"“{document}” is not in the latest release, or is being released. Leave it be.")
        if not selection.accept_breaking:
            raise Refused(f"Withdrawing “{document}” could break stored answers. Confirm that first.")
    return list(selection.withdraw)


def _manifest(latest: Release | None, chosen: list[Candidate], withdrawn: list[Document]) -> JsonObject:
    """The latest release's, with the chosen documents put in and the withdrawn ones taken out."""
    entries, listings = entries_of(latest), listings_of(latest)
    for document in withdrawn:
        del entries[document.identity]
    for candidate in chosen:
        entry = entries[candidate.document.identity] = candidate.snapshot.entry
        owner = {key: entry[key] for key in ("format", "id", "counts")}
        listings[candidate.document.identity] = [
            {"path": path, "sha256": sha256(data), "bytes": len(data), **owner}
            for path, data in sorted(candidate.snapshot.files.items())
        ]
    return {
        "self_review": settings.ALLOW_SELF_REVIEW or any(entry["self_review"] for entry in entries.values()),
        "files": [file for document in sorted(entries) for file in listings[document]],
        "documents": [entries[document] for document in sorted(entries)],
    }


def _credits(chosen: list[Candidate]) -> list[JsonObject]:
    names = dict(User.objects.values_list("pk", "username"))
    return [
        {"format": c.document.format_name, "id": c.document.key, "people": c.people(names)} for c in chosen
    ]
