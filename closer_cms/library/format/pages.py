"""How a format shows its items and documents on the pages that all formats share."""

from collections.abc import Sequence

from django.utils.safestring import SafeString

from closer_cms.library.base_format import BaseFormat
from closer_cms.library.contents import Contents


class PageHooks(BaseFormat):
    card_template: str
    """Shows `content`, of an item of `kind`, to a reviewer."""

    page_scripts: Sequence[str] = ()
    page_styles: Sequence[str] = ()
    """Static files for the pages that show its cards."""

    def overview(self, contents: Contents) -> SafeString:
        """A picture of the whole document, for the top of its batch page."""
        return SafeString()
