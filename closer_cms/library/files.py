"""Reads loose files, folders and releases, and tells each file's format. No database is used."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath

from closer_cms.core import limits, manifest
from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.findings import Finding, errors
from closer_cms.core.progress import with_progress
from closer_cms.core.reading import UNKNOWN_FORMAT, read_bytes, read_json, unreadable
from closer_cms.core.refusals import Refused
from closer_cms.core.sources import Source
from closer_cms.core.values import listed
from closer_cms.library.format import Format
from closer_cms.library.formats import all_formats, format_of

CONTENT_SUFFIXES = (".json", ".dmn")
WORKFLOW_MANIFEST = "workflow.manifest.json"

Loaders = Mapping[str, Callable[[], bytes]]


@dataclass
class Reading:
    """One file. It has a format and a source only if it holds content that can be checked."""

    path: str
    findings: list[Finding] = field(default_factory=list)
    data: bytes = b""
    format: Format | None = None
    source: Source | None = None

    @property
    def errors(self) -> list[Finding]:
        return errors(self.findings)


def read_paths(paths: Iterable[Path], workflow: Json = None) -> list[Reading]:
    readings: list[Reading] = []
    loose: dict[str, Callable[[], bytes]] = {}
    for path in paths:
        found = list(_walk(path)) if path.is_dir() else [path]
        if not found:
            readings.append(
                Reading(str(path), unreadable("The folder holds no JSON file. Check it.").findings)
            )
        for file in found:
            if _is_release_manifest(file):
                readings += _read_release(str(file.parent), _release_on_disk(file.parent), workflow)
            else:
                loose[str(file)] = partial(read_bytes, file)
    return readings + _read(loose, {}, workflow)


def read_uploads(files: Mapping[str, bytes], workflow: Json = None) -> list[Reading]:
    """Loose files, and releases as the zips that they are downloaded in."""
    zips = [name for name in files if name.lower().endswith(".zip")]
    readings = _read({name: partial(bytes, files[name]) for name in files if name not in zips}, {}, workflow)
    for name in zips:
        try:
            readings += _read_release(name, _release_in_zip(files[name]), workflow)
        except Refused as refusal:
            readings.append(Reading(name, refusal.findings))
    return readings


def _walk(folder: Path) -> Iterator[Path]:
    """The JSON files below a folder. A release folder is represented by its manifest alone."""
    if _is_release_manifest(folder / manifest.NAME):
        yield folder / manifest.NAME
        return
    for path in sorted(folder.glob("[!.]*")):
        if path.is_dir() and not path.is_symlink():
            yield from _walk(path)
        elif path.suffix.lower() == ".json" and path.name != WORKFLOW_MANIFEST:
            yield path


def _is_release_manifest(path: Path) -> bool:
    try:
        return path.name == manifest.NAME and manifest.is_manifest(read_json(read_bytes(path)))
    except Refused:
        return False


def _is_of_release(path: str) -> bool:
    """Anything else beside a release belongs to the app whose checkout it lies in."""
    folder, _, name = path.partition("/")
    is_content = name.lower().endswith(CONTENT_SUFFIXES) and not PurePath(name).name.startswith(".")
    return path == manifest.NAME or (is_content and folder in {format.folder for format in all_formats()})


def _release_on_disk(root: Path) -> Loaders:
    files = [
        root / manifest.NAME,
        *(p for format in all_formats() for p in (root / format.folder).rglob("*")),
    ]
    paths = {file.relative_to(root).as_posix(): file for file in files if file.is_file()}
    return {path: partial(read_bytes, file) for path, file in paths.items() if _is_of_release(path)}


def _release_in_zip(data: bytes) -> Loaders:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if _is_of_release(member.filename)]
            if sum(member.file_size for member in members) > limits.UNPACKED_XLSX_BYTES:
                raise unreadable(
                    "The zip unpacks to more than 100 MB, which is the limit. Import it in parts."
                )
            # A bounded read: a member may be far larger than it claims.
            files = {member.filename: archive.open(member).read(member.file_size) for member in members}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise unreadable("The zip is damaged or has a password. Download it again.") from error
    if manifest.NAME not in files:
        raise unreadable("The zip is no release: it has no manifest.json. Unpack it and choose its files.")
    return {path: partial(bytes, content) for path, content in files.items()}


def _read_release(root: str, loaders: Loaders, workflow: Json) -> list[Reading]:
    head = Reading(manifest.NAME)
    try:
        listing = read_json(loaders[manifest.NAME]())
        head.findings += manifest.check_shape(listing)
    except Refused as refusal:
        head.findings += refusal.findings
    readings = {head.path: head}
    if not head.findings:
        content = {path: load for path, load in sorted(loaders.items()) if path != manifest.NAME}
        readings |= {r.path: r for r in _read(content, manifest.entries_by_path(listing), workflow)}
        for path, finding in manifest.check_sums(listing, {path: readings[path].data for path in content}):
            readings.setdefault(path, Reading(path)).findings.append(finding)
        for format in all_formats():
            sources = {id(r.source): r for r in readings.values() if r.format is format}
            for source, finding in format.check_together([r.source for r in sources.values() if r.source]):
                sources[id(source)].findings.append(finding)
    for reading in readings.values():
        reading.path = str(PurePath(root, reading.path))
    return list(readings.values())


def _read(loaders: Loaders, entries: Mapping[str, JsonObject], workflow: Json) -> list[Reading]:
    readings = [Reading(path) for path in loaders]
    folders: dict[PurePath, dict[str, Json]] = defaultdict(dict)
    for reading in with_progress(readings, "Reading"):
        path = PurePath(reading.path)
        try:
            reading.data = loaders[reading.path]()
            if reading.path in entries and path.suffix != ".json":
                continue  # made from the JSON beside it, so its sum is all there is to check
            data = folders[path.parent][path.name] = read_json(reading.data)
        except Refused as refusal:
            reading.findings += refusal.findings
            continue
        reading.format = format_of(data)
        if reading.format:
            reading.source = Source(
                path.name, data, folders[path.parent], entries.get(reading.path), workflow
            )
        else:
            nouns = listed((format.noun for format in all_formats()), "or")
            reading.findings.append(
                UNKNOWN_FORMAT.at((), f"This is JSON, but not a {nouns}. Check the file.")
            )
    return readings
