"""Tells one press of a button from the next, and keeps the answer to each press that changed something.

A press is known by who sent which values from which loading of a page. Django masks the CSRF token afresh
for each loading, so every form has that mark already. The answers lie in the session store, which all
processes share and which never waits for the library's lock.
"""

import base64
import hashlib
import json
import time
import zlib
from dataclasses import asdict, dataclass, field

from django.contrib.sessions.backends.base import CreateError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils.crypto import salted_hmac

from closer_cms.storage.sessions import session_store

TOKEN_FIELD = "csrfmiddlewaretoken"
PAGE_FIELD = "_page"
"""Holds the page's first token, in a form whose token has been renewed."""

KEY_LENGTH = 40  # the most that the session table holds


@dataclass
class Answer:
    status: int
    headers: dict[str, str]
    body: str
    """In base64."""

    messages: list[tuple[int, str, str]] = field(default_factory=list)
    """The level, text and tags of each message that was left for the next page."""

    given_at: float = field(default_factory=time.time)

    @classmethod
    def of(cls, response: HttpResponse, messages: list[tuple[int, str, str]]) -> "Answer":
        body = base64.b64encode(response.content).decode()
        return cls(response.status_code, dict(response.headers), body, messages)

    def response(self) -> HttpResponse:
        if "Location" in self.headers:
            return HttpResponseRedirect(self.headers["Location"], status=self.status, headers=self.headers)
        return HttpResponse(base64.b64decode(self.body), status=self.status, headers=self.headers)


class Press:
    def __init__(self, fingerprint: bytes) -> None:
        self._fingerprint = fingerprint
        self._key = self._derive("key").hex()[:KEY_LENGTH]

    @classmethod
    def of(cls, request: HttpRequest) -> "Press | None":
        """None for a request that names no page, or that somebody sends who is not signed in."""
        if request.method != "POST" or not request.user.is_authenticated or not (page := page_of(request)):
            return None
        values = [pair for pair in request.POST.lists() if pair[0] not in (TOKEN_FIELD, PAGE_FIELD)]
        digest = hashlib.sha256(json.dumps([request.user.pk, page, request.get_full_path(), values]).encode())
        for name, uploads in request.FILES.lists():
            for upload in uploads:
                digest.update(json.dumps([name, upload.name, upload.size]).encode())
                for chunk in upload.chunks():
                    digest.update(chunk)
                upload.seek(0)
        return cls(digest.digest())

    def claim(self) -> bool:
        """Of all the requests that bring this press, to whichever process, one hears True."""
        try:
            session_store()(self._key).save(must_create=True)
        except CreateError:
            return False
        return True

    def release(self) -> None:
        session_store()(self._key).delete()

    def keep(self, answer: Answer) -> None:
        entry = session_store()(self._key)
        sealed = self._masked(zlib.compress(json.dumps(asdict(answer)).encode(), level=1))
        entry["answer"] = base64.b64encode(sealed).decode()
        entry.save()

    def answer(self) -> Answer | None:
        if sealed := session_store()(self._key).get("answer"):
            return Answer(**json.loads(zlib.decompress(self._masked(base64.b64decode(sealed)))))
        return None

    def _masked(self, data: bytes) -> bytes:
        """Seals, and unseals. An answer may show a token or a password, so it takes the request to read it.

        The pad comes from the page's random mark, which the server does not keep, and is used once. The
        session store signs the result.
        """
        pad = hashlib.shake_256(self._derive("pad")).digest(len(data))
        return (int.from_bytes(data) ^ int.from_bytes(pad)).to_bytes(len(data))

    def _derive(self, purpose: str) -> bytes:
        return salted_hmac(f"{__name__}.{purpose}", self._fingerprint, algorithm="sha256").digest()


def page_of(request: HttpRequest) -> str:
    """What marks the page that a form came from, or the deed that a script names."""
    token = request.POST.get(TOKEN_FIELD, "")
    is_masked = len(token) == CSRF_TOKEN_LENGTH  # the cookie's own value is the same on every page
    return (
        request.headers.get("Idempotency-Key") or request.POST.get(PAGE_FIELD) or (token if is_masked else "")
    )
