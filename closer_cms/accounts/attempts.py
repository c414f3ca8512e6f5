"""Counts wrong passwords and notes sign-ins, without making anybody wait for the library's lock."""

from contextlib import suppress
from typing import Any

from axes.handlers.database import AxesDatabaseHandler
from axes.helpers import get_client_username
from django.conf import settings
from django.contrib.auth.models import User, update_last_login
from django.core.cache import cache
from django.http import HttpRequest

from closer_cms.core.canonical import sha256
from closer_cms.storage.lock import Busy, library_lock, writer_with


class Attempts(AxesDatabaseHandler):
    """While the library is busy, wrong passwords are counted in this process's memory."""

    def user_logged_in(self, sender: Any, request: HttpRequest, user: User, **kwargs: Any) -> None:
        with suppress(Busy), writer_with(patience=0), library_lock():
            super().user_logged_in(sender, request, user, **kwargs)  # type: ignore[no-untyped-call]
            update_last_login(sender, user)

    def user_logged_out(self, sender: Any, request: HttpRequest, user: User | None, **kwargs: Any) -> None:
        """Nothing to store: there is no access log."""

    def user_login_failed(self, sender: Any, credentials: Any, request: Any = None, **kwargs: Any) -> None:
        try:
            with writer_with(patience=0), library_lock():
                super().user_login_failed(sender, credentials, request, **kwargs)
        except Busy:
            if not request.axes_locked_out:
                key = _key(get_client_username(request, credentials))
                addresses = [*cache.get(key, []), request.axes_ip_address]
                cache.set(key, addresses, settings.AXES_COOLOFF_TIME.total_seconds())

    def get_failures(self, request: Any, credentials: Any = None) -> int:
        addresses = cache.get(_key(get_client_username(request, credentials)), [])
        return super().get_failures(request, credentials) + addresses.count(request.axes_ip_address)

    def reset_attempts(self, *, username: str | None = None, **others: Any) -> int:
        cache.delete(_key(username))
        return super().reset_attempts(username=username, **others)


def _key(username: str | None) -> str:
    return f"wrong-passwords:{sha256(ascii(username).encode())}"
