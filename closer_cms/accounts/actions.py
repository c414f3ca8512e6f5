"""Accounts and their roles."""

import secrets
from collections.abc import Iterable

from django.contrib.auth.models import Group, User

from closer_cms.accounts.roles import Actor, Role
from closer_cms.library.lock import library_lock


def generate_password() -> str:
    return secrets.token_urlsafe(12)


def set_up_account(actor: Actor, username: str, password: str, roles: Iterable[Role]) -> User:
    """Create the account, or give an existing one this password and these roles."""
    actor.require(Role.LEAD, "manage people")
    with library_lock():
        user, _ = User.objects.get_or_create(username=username, defaults={"is_staff": True})
        user.set_password(password)
        user.save()
        user.groups.set(Group.objects.get_or_create(name=role)[0] for role in roles)
    return user
