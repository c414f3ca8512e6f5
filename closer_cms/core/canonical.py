"""Canonical JSON: the same content always gives the same bytes."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Json = Any
"""A parsed JSON value, of any shape until a rule has checked it."""

JsonObject = dict[str, Any]

_ONE_LINE = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)


def to_bytes(document: Json) -> bytes:
    """The file for a document whose keys are already in canonical order."""
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode()


def compact(value: Json) -> str:
    """One-line JSON. Compare this, not the values: Python holds 5, 5.0 and, for 1, true to be equal."""
    return _ONE_LINE.encode(value)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest(value: Json) -> str:
    """A hash of a value, the order of its keys included."""
    return sha256(compact(value).encode())


@dataclass(frozen=True)
class KeyOrder:
    """Puts an object's keys in order: `first`, all others sorted, then `last`.

    `inside` names the order for the value, or the list of values, under a key. Anything else that is
    nested gets sorted keys. Lists keep their order, and values of an unexpected shape pass through.
    """

    first: Sequence[str] = ()
    last: Sequence[str] = ()
    inside: Mapping[str, Callable[[Json], Json]] = field(default_factory=dict)

    def __call__(self, value: Json) -> Json:
        if isinstance(value, list):
            return [self(member) for member in value]
        if not isinstance(value, dict):
            return value
        others = sorted(value.keys() - {*self.first, *self.last})
        keys = (key for key in (*self.first, *others, *self.last) if key in value)
        return {key: self.inside.get(key, sort_keys)(value[key]) for key in keys}


sort_keys = KeyOrder()
