"""What changes in the app between two versions of a document."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from closer_cms.core.canonical import JsonObject, compact
from closer_cms.core.diff import out_of_order
from closer_cms.core.sources import HEADER, QUESTION
from closer_cms.core.values import quoted
from closer_cms.library.format import Format
from closer_cms.releases.models import Release
from closer_cms.releases.snapshot import DocumentId, ItemId, Snapshot, entries_of, listings_of, snapshots_in

ADDED, REMOVED, REWORDED, REORDERED = "Added", "Removed", "Reworded", "Reordered"


@dataclass(frozen=True)
class Line:
    kind: str
    key: str
    label: str
    old: JsonObject | None
    new: JsonObject | None

    @property
    def name(self) -> str:
        return "the header" if self.kind == HEADER else self.key

    @property
    def credit_key(self) -> str:
        return f"{self.kind}/{self.key}"


@dataclass
class DocumentDiff:
    entry: JsonObject
    event: str
    """New, Changed or Withdrawn."""

    sections: dict[str, list[Line]] = field(default_factory=dict)
    breaking: list[str] = field(default_factory=list)
    """The changes that could break answers which the app has stored."""

    people: Mapping[str, str] = field(default_factory=dict)
    """Who wrote and who approved each line, by its `credit_key`."""

    @property
    def credited(self) -> dict[str, list[tuple[Line, str]]]:
        return {
            heading: [(line, self.people.get(line.credit_key, "")) for line in lines]
            for heading, lines in self.sections.items()
        }

    def compare(
        self, format: Format, old: Mapping[ItemId, JsonObject], new: Mapping[ItemId, JsonObject]
    ) -> None:
        def line(item: ItemId) -> Line:
            label = format.summarise(item[0], new.get(item) or old[item]).label
            return Line(*item, label, old.get(item), new.get(item))

        for item in {**new, **old}:
            if compact(old.get(item)) != compact(new.get(item)):
                changed = line(item)
                for heading in _headings(format, changed):
                    self.sections.setdefault(heading, []).append(changed)
                self.breaking += [f"{changed.name} {change}" for change in _breaking(format, changed)]
        was = {item[1]: format.summarise(item[0], old[item]).label for item in old if item[0] == QUESTION}
        now = {line.key: line.label for line in self.sections.get(REWORDED, []) if line.kind == QUESTION}
        self.breaking += [f"{key} takes the words that {other} had" for key, other in _traded(was, now)]
        for kind in dict.fromkeys(kind for kind, _ in new):
            staying = [item for item in new if item in old and item[0] == kind]
            for index in out_of_order([item for item in old if item in new and item[0] == kind], staying):
                self.sections.setdefault(REORDERED, []).append(line(staying[index]))


def diff_of(
    old: Snapshot | None, new: Snapshot | None, in_app: Mapping[ItemId, JsonObject] | None = None
) -> DocumentDiff:
    """`in_app` stands in for `old` where a document was imported as shipped, and no release holds it yet."""
    if new is None:
        assert old
        return DocumentDiff(old.entry, "Withdrawn", breaking=["the app loses all of it"])
    diff = DocumentDiff(new.entry, "Changed" if old else "New")
    diff.compare(new.format, old.items if old else in_app or {}, new.items)
    if old:
        diff.breaking += [f"the file {path} goes" for path in old.files if path not in new.files]
    return diff


def differing(old: Release | None, new: Release) -> list[DocumentId]:
    """Told from the manifests, with no file read."""
    entries, listings = (entries_of(old), entries_of(new)), (listings_of(old), listings_of(new))
    return [
        document
        for document in sorted(entries[0].keys() | entries[1].keys())
        if listings[0].get(document) != listings[1].get(document)
        or entries[0][document].get("plan") != entries[1][document].get("plan")
    ]


def diff_releases(
    old: Release | None, new: Release, only: Iterable[DocumentId] | None = None
) -> list[DocumentDiff]:
    documents = differing(old, new) if only is None else list(only)
    before, after = snapshots_in(old, documents), snapshots_in(new, documents)
    return [diff_of(before.get(document), after.get(document)) for document in documents]


def _headings(format: Format, line: Line) -> Iterator[str]:
    if line.old is None or line.new is None:
        yield "Title and description" if line.kind == HEADER else ADDED if line.new else REMOVED
        return
    if format.hash_of(line.kind, line.old) != format.hash_of(line.kind, line.new):
        yield REWORDED
    yield from format.metadata_changes(line.kind, line.old, line.new)


def _breaking(format: Format, line: Line) -> Iterator[str]:
    if line.old and line.new:
        was, now = format.answer_ids(line.kind, line.old), format.answer_ids(line.kind, line.new)
        yield from (f"loses the option {quoted(key)}" for key in was if key not in now)
        for key, other in _traded(was, now):
            yield f"gives the option {quoted(key)} the words that {quoted(other)} had"
        yield from format.breaking_changes(line.kind, line.old, line.new)
    elif line.old and line.kind == QUESTION:
        yield "goes from the app"


def _traded(was: Mapping[str, str], now: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Ids that keep their answers but take another id's wording, as after renumbering or retyping."""
    owners = {wording: key for key, wording in was.items() if wording}
    for key, wording in now.items():
        if was.get(key, wording) != wording and wording in owners:
            yield key, owners[wording]
