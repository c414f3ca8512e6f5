"""The HTTP server: waitress, with threads set aside for reading and for signing in."""

from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from waitress.server import create_server
from waitress.task import ThreadedTaskDispatcher

from closer_cms.core import limits
from closer_cms.storage.lock import MOST_WAITING

# Posting has more threads than may wait for the lock, since previews are posted too.
THREADS = {"reading": 6, "signing in": 2, "posting": MOST_WAITING + 2}
# Waitress's own 100 would shut readers out once that many writers wait. Windows can watch 512 sockets.
CONNECTIONS = 500
# Well above the limit on a file, so that an upload which is merely too large hears why from the page.
REQUEST_BYTES = 5 * limits.FILE_BYTES


class Lanes:
    """Gives each kind of request a queue and threads of its own, so that no page waits behind a save."""

    def __init__(self) -> None:
        self.sign_in_path = reverse("admin:login")
        self.lanes = {name: ThreadedTaskDispatcher() for name in THREADS}
        for name, lane in self.lanes.items():
            lane.set_thread_count(THREADS[name])

    def add_task(self, channel: Any) -> None:
        request = channel.requests[0]
        if request.error or request.command != "POST":
            name = "reading"
        else:
            name = "signing in" if request.path == self.sign_in_path else "posting"
        self.lanes[name].add_task(channel)

    def shutdown(self) -> None:
        for lane in self.lanes.values():
            lane.shutdown()


def make_server(address: str) -> Any:
    options: dict[str, Any] = {
        "max_request_body_size": REQUEST_BYTES,
        "connection_limit": CONNECTIONS,
        "asyncore_use_poll": True,
        "_dispatcher": Lanes(),
    }
    if settings.TRUSTED_PROXY:
        options["trusted_proxy"] = settings.TRUSTED_PROXY
        options["trusted_proxy_headers"] = {"x-forwarded-for", "x-forwarded-proto"}
    return create_server(get_wsgi_application(), listen=address, **options)
