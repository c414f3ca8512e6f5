"""File names that mean the same on every disk."""

import re
import unicodedata

LONGEST = 220  # in bytes; disks stop at 255, and a file is first written under a longer name
SAFE = re.compile(r"\w[\w .()-]*")
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *\.", re.IGNORECASE)

ADVICE = "Use letters, digits, “_” and “-”, and avoid the names that Windows reserves, such as “con”."


def is_safe(name: str) -> bool:
    return bool(SAFE.fullmatch(name)) and not WINDOWS_DEVICE.match(name) and len(name.encode()) <= LONGEST


def as_on_disk(name: str) -> str:
    """Equal for two names that a disk may take for one."""
    return unicodedata.normalize("NFD", name).casefold()
