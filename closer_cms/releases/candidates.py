"""Each document as the next release would find it: ready, unchanged or blocked, as a whole or in part."""

from dataclasses import dataclass, replace
from functools import cached_property

from closer_cms.core import limits
from closer_cms.core.canonical import JsonObject, digest
from closer_cms.library.contents import Blocker, Contents
from closer_cms.library.models import Document
from closer_cms.releases.diff import DocumentDiff, diff_of
from closer_cms.releases.in_app import InApp
from closer_cms.releases.models import Release
from closer_cms.releases.outlook import Outlook
from closer_cms.releases.readiness import Readiness
from closer_cms.releases.snapshot import Snapshot, snapshots_in
from closer_cms.releases.split import Split
from closer_cms.review.state import Review, to_be_cleared


@dataclass(frozen=True)
class Candidate:
    readiness: Readiness
    released: Snapshot | None
    """The document as the latest release holds it."""

    whole: "Candidate | None" = None
    """For a part of a draft, the draft's own candidate."""

    @property
    def contents(self) -> Contents:
        return self.readiness.contents

    @property
    def document(self) -> Document:
        return self.contents.document

    @property
    def review(self) -> Review:
        return self.readiness.progress.review

    @cached_property
    def outlook(self) -> Outlook:
        return self.whole.outlook if self.whole else Outlook(self.readiness)

    @property
    def in_app(self) -> InApp:
        return self.outlook.in_app

    def part(self, split: Split) -> "Candidate":
        assert split.result
        return replace(self, readiness=split.result, whole=self)

    @property
    def blockers(self) -> list[Blocker]:
        # A part has left behind whatever the format's own blockers were about.
        found = (
            [*self.readiness.errors, *self.readiness.unapproved] if self.whole else self.readiness.blockers
        )
        return found or [
            Blocker(
                f"{path} would pass the limit of 20 MB a file. Shorten it.", self.document.get_absolute_url()
            )
            for path, data in self.snapshot.files.items()
            if len(data) > limits.FILE_BYTES
        ]

    @cached_property
    def snapshot(self) -> Snapshot:
        snapshot = Snapshot.of(self.contents)
        snapshot.entry.update(self._provenance())
        return snapshot

    @cached_property
    def is_unchanged(self) -> bool:
        """Edited, perhaps, but to no effect on what ships: on the bench, or there and back."""
        if self.released is None or self.released.files != self.snapshot.files:
            return False
        return self.released.entry.get("plan") == self.snapshot.entry.get("plan")

    @property
    def is_withdrawn(self) -> bool:
        return self.outlook.is_withdrawn

    @cached_property
    def diff(self) -> DocumentDiff:
        diff = diff_of(self.released, self.snapshot, self.in_app.content)
        for item in self.contents.live:
            is_returning = item.has_shipped and not item.shipped_hash
            if is_returning and item.words_hash != self.contents.format.hash_of(item.kind, item.shipped):
                diff.warn(
                    (item.kind, item.key), f"{item.key} returns to the app with other words than it had"
                )
        return diff

    @property
    def stamp(self) -> str:
        """Changes with the content, the plan and every verdict that the release would rest on."""
        verdicts = [
            (
                approval.pk if (approval := self.review.approval_of(item)) else None,
                item.pk in self.review.marks,
            )
            for item in to_be_cleared(self.contents)
        ]
        return digest([self.document.version, verdicts])[:16]

    def _provenance(self) -> JsonObject:
        items = to_be_cleared(self.contents)
        approvals = list(map(self.review.approval_of, items))
        # Marked words that ship as before have no approval in force, and keep what was said of them.
        as_before = bool(self.released and self.released.entry["self_review"])
        return {
            "imported_as_shipped": self.document.came_as_shipped,
            "self_review": any(approval.is_self_review if approval else as_before for approval in approvals),
            "known_marks": [item.key for item in items if item.pk in self.review.marks],
        }


def candidates(documents: list[Document], latest: Release | None) -> list[Candidate]:
    released = snapshots_in(latest, (document.identity for document in documents))
    return [
        Candidate(each, released.get(each.contents.document.identity))
        for each in Readiness.of_each(documents)
    ]
