"""Mails a person their link. It is made only then, so the queue holds no secret."""

import logging
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.utils import timezone
from django_tasks import task

from closer_cms.accounts.links import days_that_a_link_works, link_for
from closer_cms.storage.lock import library_lock

log = logging.getLogger(__name__)

MINUTES_BEFORE_RETRIES = (1, 5, 30, 180)


@task
def mail_link(pk: int, is_from_a_lead: bool, failures: int = 0) -> None:
    user = User.objects.filter(pk=pk, is_active=True).exclude(email="").first()
    if user is None:
        return
    facts = {
        "person": user,
        "link": settings.PUBLIC_URL + link_for(user),
        "days": days_that_a_link_works(),
        "is_from_a_lead": is_from_a_lead,
    }
    body = render_to_string("accounts/link_mail.txt", facts)
    try:
        send_mail("Choose your password for Closer CMS", body, None, [user.email])
    except OSError as error:
        log.error("The link for %s could not be mailed: %s", user, error)
        if failures < len(MINUTES_BEFORE_RETRIES):
            later = timezone.now() + timedelta(minutes=MINUTES_BEFORE_RETRIES[failures])
            with library_lock():
                mail_link.using(run_after=later).enqueue(pk, is_from_a_lead, failures + 1)
