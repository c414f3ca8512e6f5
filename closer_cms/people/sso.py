"""Single sign-on through OpenID Connect. It needs the `sso` extra, so it is imported only when used.

It signs in people whom a lead has added, by an address that the provider has verified, and does no more.
"""

import logging
from functools import cache
from typing import Any

import jwt
import requests
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.models import User
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from mozilla_django_oidc.auth import OIDCAuthenticationBackend
from mozilla_django_oidc.views import OIDCAuthenticationRequestView

from closer_cms.accounts.sign_in import PASSWORD_BACKEND
from closer_cms.core.refusals import Refused

log = logging.getLogger(__name__)

ENDPOINTS = {
    "OIDC_OP_AUTHORIZATION_ENDPOINT": "authorization_endpoint",
    "OIDC_OP_TOKEN_ENDPOINT": "token_endpoint",
    "OIDC_OP_USER_ENDPOINT": "userinfo_endpoint",
    "OIDC_OP_JWKS_ENDPOINT": "jwks_uri",
}
PROVIDER_FAULTS = (requests.RequestException, jwt.PyJWTError, SuspiciousOperation, LookupError)


@cache
def discovered(issuer: str) -> dict[str, Any]:
    provider = _fetch(f"{issuer.rstrip('/')}/.well-known/openid-configuration")
    if provider["issuer"].rstrip("/") != issuer.rstrip("/"):
        raise SuspiciousOperation(f"The provider calls itself {provider['issuer']}, not CLOSER_OIDC_ISSUER.")
    return provider


class Discovering:
    @staticmethod
    def get_settings(name: str, *default: Any) -> Any:
        if name in ENDPOINTS:
            return discovered(settings.OIDC_ISSUER)[ENDPOINTS[name]]
        if name == "OIDC_TOKEN_USE_BASIC_AUTH":  # the standard's default, for a provider that names none
            methods = discovered(settings.OIDC_ISSUER).get("token_endpoint_auth_methods_supported")
            return not methods or "client_secret_basic" in methods
        return getattr(settings, name, *default)


class Departure(Discovering, OIDCAuthenticationRequestView):
    """Sends the browser to the provider, and notes the state, nonce and PKCE verifier in the session."""


class Backend(Discovering, OIDCAuthenticationBackend):
    def retrieve_matching_jwk(self, token: str) -> jwt.PyJWK:
        """The library insists on a key id, which a provider with one key may leave out."""
        keys = jwt.PyJWKSet.from_dict(_fetch(self.OIDC_OP_JWKS_ENDPOINT))
        key_id = jwt.get_unverified_header(token).get("kid")
        return keys[key_id] if key_id else keys.keys[0]

    def get_or_create_user(self, access_token: str, id_token: str, payload: dict[str, Any]) -> User:
        # The library checks the signature, the time and the nonce, but not who made the token for whom.
        audience = payload["aud"] if isinstance(payload["aud"], list) else [payload["aud"]]
        if (
            payload["iss"] != discovered(settings.OIDC_ISSUER)["issuer"]
            or self.OIDC_RP_CLIENT_ID not in audience
        ):
            raise jwt.InvalidTokenError("The ID token is from another issuer, or for another client.")
        claims = self.get_userinfo(access_token, id_token, payload)
        if claims["sub"] != payload["sub"]:
            raise jwt.InvalidTokenError("The user info is about somebody else than the ID token.")
        return person_for(claims if "email_verified" in claims else payload)


def person_for(claims: dict[str, Any]) -> User:
    email = claims.get("email")
    if not email or claims.get("email_verified") not in (True, "true"):  # Amazon Cognito sends the word
        raise Refused("Your provider gave no verified email address. Verify it there, or use your password.")
    # Not `iexact`, by which PostgreSQL takes other letters for these, such as the dotless i.
    people = [user for user in User.objects.exclude(email="") if _folded(user.email) == _folded(email)]
    if len(people) != 1 or not people[0].is_active:
        raise Refused(
            f"No active account here has the address {email} to itself. Ask a lead to check under People."
        )
    return people[0]


def _folded(email: str) -> bytes:
    return email.encode().lower()


def depart(request: HttpRequest) -> HttpResponse:
    try:
        return Departure.as_view()(request)
    except PROVIDER_FAULTS as error:
        raise _failure(error) from error


def arrive(request: HttpRequest) -> HttpResponse:
    """In place of the library's view, which signs people out on a stranger's link and gives no reasons."""
    begun = request.session.get("oidc_states", {}).pop(request.GET.get("state"), None)
    request.session.modified = True
    if not begun or not request.GET.get("code"):
        raise Refused("Single sign-on was cancelled, or was begun in another browser. Try again.")
    try:
        user = Backend().authenticate(request, nonce=begun["nonce"], code_verifier=begun["code_verifier"])
    except PROVIDER_FAULTS as error:
        raise _failure(error) from error
    onward = request.session.pop("oidc_login_next", None)
    login(request, user, PASSWORD_BACKEND)  # which loads the person on later requests, extra or no extra
    return redirect(onward if onward and onward.startswith("/") else "admin:index")


def _fetch(url: str) -> dict[str, Any]:
    answer = requests.get(url, timeout=settings.OIDC_TIMEOUT)
    answer.raise_for_status()
    return answer.json()


def _failure(error: Exception) -> Refused:
    log.error("Single sign-on failed: %r", error)
    return Refused("Single sign-on is not working. Use your password, and tell whoever runs this site.")
