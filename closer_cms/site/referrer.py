"""Finds the way back to the page that a request came from."""

from urllib.parse import urlsplit

from django.http import HttpRequest
from django.urls import reverse


def referring_page(request: HttpRequest) -> str:
    """Its path and query if it is a page of this site, and otherwise the home page's."""
    home = reverse("admin:index")
    site, referrer = request.build_absolute_uri(home), request.headers.get("Referer", "")
    return urlsplit(referrer)._replace(scheme="", netloc="").geturl() if referrer.startswith(site) else home
