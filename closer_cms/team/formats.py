"""The formats that this team uses."""

from closer_cms.library.format import Format
from closer_cms.library.formats import all_formats
from closer_cms.team.models import HiddenFormat


def shown_formats() -> list[Format]:
    """Those that menus and New buttons offer. What a hidden one holds is still reviewed and released."""
    hidden = set(HiddenFormat.objects.values_list("name", flat=True))
    return [format for format in all_formats() if format.name not in hidden]
