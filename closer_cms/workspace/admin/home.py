"""The home page: each role's next work."""

from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse

from closer_cms.accounts.roles import actor_of
from closer_cms.library.formats import all_formats
from closer_cms.library.models import Document
from closer_cms.review.queue import marks_to_fix, open_batches

MOST_SHOWN = 8


def home(request: HttpRequest) -> TemplateResponse:
    actor = actor_of(request)
    context = admin.site.each_context(request) | {"title": "Your next work"}
    if actor.roles:
        to_fix = marks_to_fix()
        context |= {
            "formats": all_formats(),
            "is_empty": not Document.objects.filter(is_deleted=False).exists(),
            "unreleased": Document.objects.edited_since_release().order_by("-changed_at")[:MOST_SHOWN],
            "batches": open_batches(actor, most=MOST_SHOWN),
            "to_fix": to_fix[:MOST_SHOWN],
            "to_fix_count": to_fix.values("item").distinct().count(),
        }
    return TemplateResponse(request, "closer/home.html", context)
