"""What a format puts into a release, and what it says of the changes."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping

from closer_cms.core.canonical import JsonObject
from closer_cms.library.base_format import BaseFormat
from closer_cms.library.contents import Blocker, Contents


class ReleaseHooks(BaseFormat):
    def breaking_changes(self, kind: str, old: JsonObject, new: JsonObject) -> Iterable[str]:
        """What could break stored answers, such as "changes its type". Lost ids are noticed already."""
        return ()

    def metadata_changes(self, kind: str, old: JsonObject, new: JsonObject) -> Iterable[str]:
        """Headings for the changes outside the words that a lead should see, such as "Moved to free"."""
        return ()

    def blockers(self, contents: Contents) -> Iterable[Blocker]:
        """What a release waits for besides errors and approvals."""
        return ()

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
