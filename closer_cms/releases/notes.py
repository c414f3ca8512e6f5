"""NOTES.md: the manifest and the changes, for people."""

import re
from collections.abc import Iterator

from closer_cms.core.canonical import JsonObject
from closer_cms.library.formats import format_named
from closer_cms.releases.diff import DocumentDiff


def write_notes(manifest: JsonObject, notes: str, diffs: list[DocumentDiff]) -> bytes:
    return ("\n\n".join(_paragraphs(manifest, notes, diffs)) + "\n").encode()


def _paragraphs(manifest: JsonObject, notes: str, diffs: list[DocumentDiff]) -> Iterator[str]:
    yield f"# Release {plain(manifest['release'])}"
    yield from (plain(line) for line in notes.splitlines() if line.strip())
    if "rollback_to" in manifest:
        yield f"This release holds the files of {plain(manifest['rollback_to'])} again."
    if manifest["self_review"]:
        yield "People were allowed to approve their own words."

    yield "## What changed"
    for diff in diffs:
        yield f"### {_title(diff.entry)}: {diff.event.lower()}"
        lines = [f"**Could break stored answers:** {plain(change)}." for change in diff.breaking]
        for heading, changed in diff.sections.items():
            names = ", ".join(plain(line.name) for line in changed)
            lines.append(
                f"{plain(heading)}: {'everything' if len(changed) > 1 and _is_all_new(diff) else names}."
            )
        if lines:
            yield _bullets(lines)

    yield "## What it holds"
    for entry in manifest["documents"]:
        yield f"### {_title(entry)}"
        yield _bullets(list(map(plain, _facts(manifest, entry))))


def _is_all_new(diff: DocumentDiff) -> bool:
    return diff.event == "New" and not diff.entry.get("imported_as_shipped")


def _facts(manifest: JsonObject, entry: JsonObject) -> Iterator[str]:
    for file in manifest["files"]:
        if (file["format"], file["id"]) == (entry["format"], entry["id"]):
            yield f"{file['path']}, SHA-256 {file['sha256']}"
    yield ", ".join(f"{name}: {count}" for name, count in entry["counts"].items()).capitalize() + "."
    yield from format_named(entry["format"]).release_notes(entry)
    if entry["imported_as_shipped"]:
        yield "Imported as shipped: the words that it came with were not reviewed here."
    if entry["known_marks"]:
        yield f"Known to be marked, and shipping as before: {', '.join(entry['known_marks'])}."


def _title(entry: JsonObject) -> str:
    return plain(f"{entry['title']} ({format_named(entry['format']).noun} {entry['id']})")


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def plain(text: str) -> str:
    """One line that Markdown shows as it is. An underscore inside a word is no markup, so ids stay legible."""
    markup = r"[\\`*\[\]<>&#|~]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]"
    return re.sub(markup, lambda match: "\\" + match[0], " ".join(text.split()))
