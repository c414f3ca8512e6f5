"""The thread in which `serve` delivers messages. Several processes may each run one."""

import logging
import threading
from datetime import timedelta

from django.conf import settings
from django.db import close_old_connections, connection
from django.utils import timezone
from django.utils.crypto import get_random_string
from django_tasks import DEFAULT_TASK_BACKEND_ALIAS
from django_tasks_db.management.commands.db_worker import Worker
from django_tasks_db.models import DBTaskResult

from closer_cms.core.refusals import Refused
from closer_cms.team.models import Message
from closer_cms.team.telling.mail import gather_mail
from closer_cms.team.telling.outbox import queue_the_lost

log = logging.getLogger(__name__)

PAUSE = 1  # seconds between two looks for work
TASKS_IN_A_ROUND = 20
SENT_ARE_KEPT = timedelta(days=14)


def start_worker() -> threading.Event:
    """Set the event that this returns to stop it. With neither mail nor a webhook, no thread starts."""
    stop = threading.Event()
    if settings.EMAIL_URL or settings.WEBHOOK_URL:
        threading.Thread(target=_work, args=[stop], name="messages", daemon=True).start()
    return stop


def _work(stop: threading.Event) -> None:
    while not stop.wait(PAUSE):
        try:
            close_old_connections()
            work_once()
        except Refused:
            pass  # the library is busy, and the next round will do
        except Exception:
            log.exception("Messages could not be delivered. They stay queued.")
    connection.close()


def work_once() -> None:
    """One round. With nothing to do it only reads."""
    gather_mail()
    # The library's worker takes SQLite's write lock for each look, so it runs only when there is a task.
    if DBTaskResult.objects.ready().exists():
        Worker(
            queue_names=["*"],
            excluded_queue_names=[],
            backend_name=DEFAULT_TASK_BACKEND_ALIAS,
            worker_id=get_random_string(32),
            batch=True,
            max_tasks=TASKS_IN_A_ROUND,
            interval=0,
            startup_delay=False,
        ).run()
        long_ago = timezone.now() - SENT_ARE_KEPT
        DBTaskResult.objects.filter(started_at__lt=long_ago).delete()
        Message.objects.filter(sent_at__lt=long_ago).delete()
    else:
        queue_the_lost()
