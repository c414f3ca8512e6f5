"""The addresses that people reach before they are signed in."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from closer_cms.core.refusals import Refused
from closer_cms.people import passwords


@require_GET
@never_cache
def single_sign_on(request: HttpRequest, is_returning: bool) -> HttpResponse:
    if not settings.OIDC_ISSUER:
        return render(request, "404.html", status=404)
    from closer_cms.people import sso

    try:
        return sso.arrive(request) if is_returning else sso.depart(request)
    except Refused as refusal:
        messages.error(request, refusal.message)
        return redirect("admin:login")


app_name = "joining"

urlpatterns = [
    path("link/<int:pk>/<str:token>/", passwords.ChoosePassword.as_view(), name="choose_password"),
    path("reset/", passwords.AskForReset.as_view(), name="ask_for_reset"),
    path("sso/", single_sign_on, {"is_returning": False}, name="sso"),
    path("sso/return/", single_sign_on, {"is_returning": True}, name="sso_return"),
]
