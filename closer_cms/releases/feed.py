"""The read-only feed for build pipelines. It reads releases and nothing else, so it cannot serve a draft."""

from collections.abc import Callable
from functools import wraps

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import path, reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from closer_cms.core.canonical import sha256
from closer_cms.releases.downloads import release_named, schemas, serve_file, serve_json, serve_zip
from closer_cms.releases.models import Release, Token

View = Callable[..., HttpResponse]


def for_tokens(view: View) -> View:
    @csrf_exempt  # so that a POST hears "405", not about cookies
    @require_safe
    @cache_control(private=True, no_cache=True)
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: str) -> HttpResponse:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        tokens = Token.objects.filter(sha256=sha256(secret.strip().encode()), revoked_at=None)
        if scheme.lower() != "bearer" or not tokens.exists():
            error = "Send “Authorization: Bearer TOKEN” with a token that a lead has made and not revoked."
            return JsonResponse({"error": error}, status=401, headers={"WWW-Authenticate": "Bearer"})
        try:
            return view(request, **kwargs)
        except Http404:
            return JsonResponse({"error": "There is no such release, or no such file in it."}, status=404)

    return guarded


@for_tokens
def releases(request: HttpRequest) -> HttpResponse:
    listing = [
        {
            "name": name,
            "released_at": released_at.isoformat(timespec="seconds"),
            "notes": notes,
            "manifest": reverse("feed:file", args=[name, "manifest.json"]),
            "zip": reverse("feed:zip", args=[name]),
        }
        for name, released_at, notes in Release.objects.values_list("name", "released_at", "notes")
    ]
    return serve_json(request, "releases.json", {"releases": listing})


@for_tokens
def archive(request: HttpRequest, name: str) -> HttpResponse:
    return serve_zip(request, release_named(name))


@for_tokens
def file(request: HttpRequest, name: str, path: str) -> HttpResponse:
    return serve_file(request, release_named(name), path)


@require_safe
def schema(request: HttpRequest, name: str) -> HttpResponse:
    """Open to all: a schema holds no content, and an IDE that fetches one sends no token."""
    return serve_json(request, name, schemas().get(name))


app_name = "feed"

urlpatterns = [
    path("releases/", releases, name="releases"),
    path("releases/<str:name>.zip", archive, name="zip"),
    path("releases/<str:name>/<path:path>", file, name="file"),
    path("schemas/<str:name>", schema, name="schema"),
]
