"""What a pack puts into a release, and what it says of the changes."""

from collections.abc import Iterable, Iterator, Mapping

from django.urls import reverse

from closer_cms.core.canonical import JsonObject, compact, to_bytes
from closer_cms.core.sources import HEADER
from closer_cms.core.values import listed
from closer_cms.library.contents import Blocker, Contents
from closer_cms.library.format.shipping import ReleaseHooks
from packs import gate
from packs.rules import pack_checks, schemas
from packs.rules.header import file_header, file_name_of, plan_of
from packs.rules.plan import Plan


class PackShipping(ReleaseHooks):
    def breaking_changes(self, kind: str, old: JsonObject, new: JsonObject) -> Iterator[str]:
        if kind == HEADER:
            return
        if old.get("type") != new.get("type"):
            yield f"changes its type from {old.get('type')} to {new.get('type')}"
        elif new.get("type") == "scale":
            was, now = ("{min} to {max}".format_map(content["scale"]) for content in (old, new))
            if was != now:
                yield f"changes its scale from {was} into {now}"

    def metadata_changes(self, kind: str, old: JsonObject, new: JsonObject) -> Iterator[str]:
        if kind == HEADER:
            if old["plan"] != new["plan"]:
                yield "Plan changed"
            return
        if old.get("access") != new.get("access"):
            yield f"Moved to {new.get('access')}"
        if any(compact(old.get(key)) != compact(new.get(key)) for key in ("depth", "sex", "tags")):
            yield "Depth or tags changed"

    def blockers(self, contents: Contents) -> Iterable[Blocker]:
        due = [
            each.day.title() or "the pack"
            for each in gate.gates(contents)
            if each.status != gate.Status.PASSED
        ]
        url = reverse("packs:report", args=[contents.document.pk])
        return [Blocker(f"The sample gate is still to be passed for {listed(due)}.", url)] if due else []

    def files(self, contents: Contents) -> dict[str, bytes]:
        header, live = contents.header.content, [item.content for item in contents.live]
        return {file_name_of(header): to_bytes(file_header(header, live) | {"questions": live})}

    def manifest_entry(self, contents: Contents) -> JsonObject:
        plan = plan_of(contents.header.content)
        counts = pack_checks.counts_of([item.content for item in contents.live]).values()
        return {
            "counts": dict(zip(("questions", "free", "premium"), counts, strict=True)),
            "plan": plan.to_json(),
            "exceptions": plan.exceptions,
        }

    def release_notes(self, entry: JsonObject) -> Iterable[str]:
        return Plan.from_json(entry["plan"]).in_words()

    def schemas(self) -> Mapping[str, JsonObject]:
        return {"pack.schema.json": schemas.PACK}
