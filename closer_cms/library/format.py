"""All that the library, review and releases know of a format."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

from django.utils.safestring import SafeString

from closer_cms.accounts.roles import Actor
from closer_cms.core.canonical import Json, JsonObject, digest
from closer_cms.core.findings import Finding, RuleBook
from closer_cms.core.sources import Parts, Source, Summary
from closer_cms.library.contents import Blocker, Contents, Fault
from closer_cms.library.draft import Draft
from closer_cms.library.models import Shelf


class Format(ABC):
    """A format is an app in `settings.CONTENT_FORMATS` with three modules.

    `format.FORMAT` is an instance of this class. `urls` names `new`, `document` and `item` in the
    namespace of the app's label. `demo.install(editor, reviewer)` adds its sample content.
    """

    app: str
    name: str
    """Stored in the database and in manifests, and printed by `validate`."""

    noun: str
    folder: str
    """Where its files stand in a release."""

    menu: Sequence[tuple[str, str]]
    """Labels and URL names for the site's menu. The first is the list of documents."""

    rule_books: Sequence[RuleBook]
    card_template: str
    """Shows `content`, of an item of `kind`, to a reviewer."""

    guide_template = ""
    """Tells a reviewer what to look for."""

    page_scripts: Sequence[str] = ()
    page_styles: Sequence[str] = ()
    """Static files for the pages that show its cards."""

    reviewed_whole = True
    """Whether a document goes to review in one batch, deletions included, and only when it has no error."""

    dropped_shelf = Shelf.REMOVED
    """Where a question goes when an imported file lacks it."""

    mark_reasons: Mapping[str, str] = {
        "unclear": "Unclear wording",
        "wrong_answers": "Wrong or missing answers",
        "wrong_logic": "Wrong route or rule",
        "duplicate": "Duplicate",
        "not_needed": "Not needed",
    }

    @property
    def app_label(self) -> str:
        return self.app.rpartition(".")[2]

    # Files. These use no database, and must survive any JSON that `recognises` lets through.

    @abstractmethod
    def recognises(self, data: Json) -> bool: ...

    @abstractmethod
    def check_file(self, source: Source) -> Iterable[Finding]:
        """Every finding, placed in the file. A `file.unreadable` error also stops an import to repair."""

    def check_together(self, sources: Sequence[Source]) -> Iterable[tuple[Source, Finding]]:
        """Findings between the files of one release."""
        return ()

    @abstractmethod
    def canonical(self, data: Json) -> Json:
        """The file with its keys in canonical order."""

    @abstractmethod
    def take_apart(self, source: Source) -> Parts | None:
        """None for a file that is read along with a sibling. Raises `Refused` if it cannot be stored."""

    def check_import(self, source: Source, header: JsonObject, *, complete: bool) -> Iterable[Finding]:
        """A file's findings under the header that it will have here. Only a `complete` one is to ship."""
        return self.check_file(source)

    def merge(self, kind: str, stored: JsonObject | None, incoming: JsonObject) -> JsonObject:
        """An imported item's content, for a format that stores more than a file may say."""
        return incoming

    # Items. These use no database, and must survive the faulty content of an import to repair.

    @abstractmethod
    def tidy(self, kind: str, content: JsonObject) -> JsonObject:
        """The content in canonical order, so that equal content is stored and hashed alike."""

    @abstractmethod
    def summarise(self, kind: str, content: JsonObject) -> Summary:
        """A header's key and label are its document's id and title."""

    def words(self, kind: str, content: JsonObject) -> Json:
        """The part of the content that a verdict covers."""
        return content

    def hash_of(self, kind: str, content: JsonObject) -> str:
        return digest(self.words(kind, content))

    def answer_ids(self, kind: str, content: JsonObject) -> Mapping[str, str]:
        """The ids that an app stores answers under, each with its wording. They lock when they ship."""
        return {}

    def breaking_changes(self, kind: str, old: JsonObject, new: JsonObject) -> Iterable[str]:
        """What could break stored answers, such as "changes its type". Lost ids are noticed already."""
        return ()

    def metadata_changes(self, kind: str, old: JsonObject, new: JsonObject) -> Iterable[str]:
        """Headings for the changes outside the words that a lead should see, such as "Moved to free"."""
        return ()

    def own_errors(self, header: JsonObject, kind: str, content: JsonObject) -> Iterable[Finding]:
        """The errors that keep one item from review, where documents are not `reviewed_whole`."""
        return ()

    def batches_by_group(self, header: JsonObject) -> bool:
        return False

    # Stored documents.

    @abstractmethod
    def faults(self, contents: Contents) -> list[Fault]:
        """Every error, and every warning that is no matter of taste. An error blocks a release,
        unless its item is not in use.
        """

    def hints(self, contents: Contents) -> list[Fault]:
        """Further warnings, for people only: a release does not spend time on them."""
        return []

    @abstractmethod
    def new_faults(self, draft: Draft) -> Iterable[Finding]:
        """The errors for which this change is refused, unless it is an import to repair."""

    def forbidden(self, actor: Actor, draft: Draft) -> Iterable[Finding]:
        """The errors for which any change is refused. The library guards shipped ids by itself."""
        return ()

    def blockers(self, contents: Contents) -> Iterable[Blocker]:
        """What a release waits for besides errors and approvals."""
        return ()

    def overview(self, contents: Contents) -> SafeString:
        """A picture of the whole document, for the top of its batch page."""
        return SafeString()

    @abstractmethod
    def files(self, contents: Contents) -> dict[str, bytes]:
        """Canonical files by name. A draft's download calls this too, faults and all."""

    def manifest_entry(self, contents: Contents) -> JsonObject:
        """What the manifest says of the document: `counts`, and what `Source.entry` is to bring back."""
        return {"counts": {"questions": len(contents.live)}}

    def release_notes(self, entry: JsonObject) -> Iterable[str]:
        """Plain sentences for NOTES.md, from a manifest entry."""
        return ()

    def schemas(self) -> Mapping[str, JsonObject]:
        """JSON Schemas that app developers can download, by file name."""
        return {}
