"""Mistakes in the environment. `serve` and `check` report them."""

from collections.abc import Iterator
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks

SHORTEST_SECRET_KEY = 32
MAKE_A_KEY = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe(50))"'


def check_environment(**kwargs: Any) -> list[checks.CheckMessage]:
    return list(_mistakes())


def _mistakes() -> Iterator[checks.CheckMessage]:
    if settings.PUBLIC_URL and not _is_origin(settings.PUBLIC_URL):
        yield checks.Error(
            f"CLOSER_URL is “{settings.PUBLIC_URL}”, which is not the root of a site.",
            hint="Write it like https://cms.example.com, with no path.",
            id="closer.E001",
        )
    if 0 < len(settings.GIVEN_SECRET_KEY) < SHORTEST_SECRET_KEY:
        yield checks.Error("CLOSER_SECRET_KEY is short enough to guess.", hint=MAKE_A_KEY, id="closer.E002")
    if settings.TRUSTED_PROXY not in ("", "*") and not _is_address(settings.TRUSTED_PROXY):
        yield checks.Error(
            f"CLOSER_TRUSTED_PROXY is “{settings.TRUSTED_PROXY}”, which is not one IP address.",
            hint="Give the proxy's address, or * if nothing but the proxy can reach this server.",
            id="closer.E003",
        )
    if settings.BATCH_SIZE < 1:
        yield checks.Error("CLOSER_BATCH_SIZE is below 1.", hint="Raise it, or unset it.", id="closer.E004")
    if settings.DEBUG and settings.PUBLIC_URL:
        yield checks.Error(
            "CLOSER_DEBUG would show the settings and the source to anybody at CLOSER_URL.",
            hint="Unset one of them.",
            id="closer.E005",
        )
    if settings.DATABASE_URL and not settings.GIVEN_SECRET_KEY:
        yield checks.Warning(
            "CLOSER_SECRET_KEY is not set, so the key is kept on this disk. "
            "A process on another disk would sign people out.",
            hint=f"Give every process the same key. {MAKE_A_KEY}",
            id="closer.W001",
        )


def _is_origin(url: str) -> bool:
    parts = urlsplit(url)
    return (
        parts.scheme in ("http", "https")
        and bool(parts.hostname)
        and url == f"{parts.scheme}://{parts.netloc}"
    )


def _is_address(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return True
