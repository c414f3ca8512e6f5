"""Links with which a person chooses their own password: invitations, and resets.

None is stored. Each is signed over the password that it replaces, so it works once.
"""

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse

DEAD_LINK = "This link has been used, replaced by a newer one, or has expired."


def link_for(user: User) -> str:
    """Its path on this site."""
    return reverse("joining:choose_password", args=[user.pk, default_token_generator.make_token(user)])


def person_with_link(pk: int, token: str) -> User | None:
    user = User.objects.filter(pk=pk, is_active=True).first()
    return user if default_token_generator.check_token(user, token) else None


def days_that_a_link_works() -> int:
    return settings.PASSWORD_RESET_TIMEOUT // (24 * 60 * 60)


def can_mail_links() -> bool:
    """A link in a mail takes its host from the settings, never from a stranger's request."""
    return bool(settings.SENDS_MAIL and settings.PUBLIC_URL)
