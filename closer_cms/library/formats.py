"""The formats that `settings.CONTENT_FORMATS` lists."""

from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.module_loading import import_string

from closer_cms.core.canonical import Json

if TYPE_CHECKING:
    from closer_cms.library.format import Format


@cache
def _by_name() -> dict[str, "Format"]:
    formats = (import_string(f"{app}.format.FORMAT") for app in settings.CONTENT_FORMATS)
    return {format.name: format for format in formats}


def all_formats() -> list["Format"]:
    return list(_by_name().values())


def format_named(name: str) -> "Format":
    return _by_name()[name]


def format_of(data: Json) -> "Format | None":
    return next((format for format in all_formats() if format.recognises(data)), None)
