"""JSON Schemas for a pack file and for a manifest's plan. Counts and repeats are beyond a schema."""

from closer_cms.core.canonical import JsonObject
from packs.rules.pack_checks import COUNT_KEYS
from packs.rules.plan import DAILY_POLICIES, PACK_ACCESSES
from packs.rules.questions import ACCESSES, DEPTHS, OPTION_COUNTS, TYPE_PART, TYPES

_STRING = {"type": "string"}
_FILLED = {"type": "string", "pattern": r"\S"}
_COUNT = {"type": "integer", "minimum": 0}
_FLAG = {"type": "boolean"}


def _object(required: JsonObject, optional: JsonObject | None = None) -> JsonObject:
    return {"type": "object", "required": list(required), "properties": required | (optional or {})}


_PARTS = {
    "options": {
        "type": "array",
        "minItems": min(OPTION_COUNTS),
        "maxItems": max(OPTION_COUNTS),
        "items": _object({"id": _FILLED, "text": _FILLED}),
    },
    "scale": _object(
        {"min": {"type": "integer"}, "max": {"type": "integer"}, "min_label": _FILLED, "max_label": _FILLED}
    ),
    "answer": _object({"max_length": {"type": "integer", "minimum": 1}}),
}

_QUESTION = _object(
    {
        "id": _FILLED,
        "type": {"enum": list(TYPES)},
        "text": _FILLED,
        "depth": {"anyOf": [{"enum": list(DEPTHS)}, {"type": "number", "description": "By exception only."}]},
        "access": {"enum": list(ACCESSES)},
    },
    {"sex": _FILLED, "tags": {"type": "array", "items": _FILLED}},
) | {
    "allOf": [
        {"if": _object({"type": {"const": kind}}), "then": _object({part: {"$ref": f"#/$defs/{part}"}})}
        for kind, part in TYPE_PART.items()
    ]
}

PACK = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": "Closer question pack",
    **_object(
        {"id": _FILLED, "title": _FILLED, "questions": {"type": "array", "items": _QUESTION}},
        {
            "access": {"enum": list(PACK_ACCESSES)},
            **dict.fromkeys(COUNT_KEYS, _COUNT),
            **dict.fromkeys(("description", "research_note", *DAILY_POLICIES), _STRING),
        },
    ),
    "$defs": _PARTS,
}

PLAN = _object(
    {},
    {
        **dict.fromkeys(("daily", "exact", "numeric_depth"), _FLAG),
        **dict.fromkeys(("total", "free", "premium", "written", "wildcards"), _COUNT),
        **dict.fromkeys(("reason", "mix_note", "file_name"), _STRING),
        "access": {"enum": list(PACK_ACCESSES)},
        "types": {"type": "array", "items": {"enum": list(TYPES)}},
        "tags": {"type": "array", "items": _FILLED},
        "policies": {"type": "object"},
    },
)
