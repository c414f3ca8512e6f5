"""Each document as the next release would find it: ready, unchanged or blocked."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from closer_cms.accounts.roles import name_of
from closer_cms.core import limits
from closer_cms.core.canonical import JsonObject, digest
from closer_cms.library.contents import Blocker, Contents
from closer_cms.library.models import Document
from closer_cms.releases.diff import DocumentDiff, diff_of
from closer_cms.releases.models import Release
from closer_cms.releases.readiness import Readiness
from closer_cms.releases.snapshot import Snapshot, snapshots_in
from closer_cms.review.state import Progress, Review, to_be_cleared


@dataclass(frozen=True)
class Candidate:
    readiness: Readiness
    released: Snapshot | None
    """The document as the latest release holds it."""

    @property
    def contents(self) -> Contents:
        return self.readiness.contents

    @property
    def document(self) -> Document:
        return self.contents.document

    @property
    def review(self) -> Review:
        return self.readiness.progress.review

    @property
    def blockers(self) -> list[Blocker]:
        return self.readiness.blockers or [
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
        """Such a document returns only when a lead chooses it."""
        return self.contents.has_been_released and self.document.released_version is None

    @cached_property
    def diff(self) -> DocumentDiff:
        in_app = {(item.kind, item.key): item.shipped for item in self.contents.items if item.shipped_hash}
        diff = diff_of(self.released, self.snapshot, in_app)
        diff.breaking += [
            f"{item.key} returns to the app with other words than it had"
            for item in self.contents.live
            if item.has_shipped and not item.shipped_hash
            if item.words_hash != self.contents.format.hash_of(item.kind, item.shipped)
        ]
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

    def people(self, names: Mapping[int, str]) -> dict[str, str]:
        """Who wrote and who approved each item that changes, by `Line.credit_key`."""
        items = {(item.kind, item.key): item for item in to_be_cleared(self.contents)}
        people = {}
        for line in (line for lines in self.diff.sections.values() for line in lines):
            item = items.get((line.kind, line.key))
            if item and (approval := self.review.approval_of(item)):
                writers = ", ".join(names[pk] for pk in item.writers) or name_of(None)
                approver = names[approval.reviewer_id] if approval.reviewer_id else name_of(None)
                credit = f"Written by {writers}, approved by {approver}"
                people[line.credit_key] = "Imported as shipped" if approval.by_import else credit
        return people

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
    review = Review.of_documents(*(document.pk for document in documents))
    released = snapshots_in(latest, (document.identity for document in documents))
    return [
        Candidate(Readiness(Progress(contents, review)), released.get(contents.document.identity))
        for contents in Contents.of_each(documents)
    ]
