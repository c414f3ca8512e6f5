"""Instructions, descriptions and levels, each of which is text or structured JSON."""

import json

import rfc8785

from closer_cms.core.canonical import Json, compact, sort_keys
from closer_cms.core.values import is_filled

LARGEST_EXACT_WHOLE = 2**53 - 1


def is_structured(content: Json) -> bool:
    return isinstance(content, dict | list)


def says_something(content: Json) -> bool:
    return is_filled(content) or (is_structured(content) and bool(content))


def content_text(content: Json) -> str:
    """Text as it is; anything else as canonical JSON text (RFC 8785)."""
    if isinstance(content, str):
        return content
    try:
        return rfc8785.dumps(content).decode()
    except rfc8785.IntegerDomainError:
        # The RFC would round such a number, and a long id must not change.
        return compact(sort_keys(content))


def canonical_content(content: Json) -> Json:
    """The structure that the canonical text stands for, so that equal texts give equal files."""
    if not is_structured(content):
        return content
    try:
        return json.loads(rfc8785.dumps(content), parse_int=_whole_or_float)
    except rfc8785.IntegerDomainError:
        return sort_keys(content)


def _whole_or_float(digits: str) -> int | float:
    """The RFC spells 1e20 out in digits, and refuses those digits as a whole number."""
    return int(digits) if abs(int(digits)) <= LARGEST_EXACT_WHOLE else float(digits)
