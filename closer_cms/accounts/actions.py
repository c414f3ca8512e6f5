"""Accounts and their roles. Nobody is ever deleted, because history names them."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from axes.utils import reset as forget_failed_sign_ins
from django.contrib.auth.models import Group, User
from django.core.exceptions import ValidationError
from django.db.models import Q

from closer_cms.accounts.roles import COMMAND_LINE, Actor, Role
from closer_cms.core.refusals import NotAllowed, Refused
from closer_cms.storage.lock import library_lock


@dataclass(frozen=True)
class SignIn:
    """The password is generated, and only its hash is stored."""

    user: User
    password: str


def add_person(actor: Actor, username: str, roles: Iterable[Role]) -> SignIn:
    actor.require(Role.LEAD, "manage people")
    user = User(username=User.normalize_username(username.strip()), is_staff=True)
    try:
        user.clean_fields(exclude=["password"])
    except ValidationError as error:
        raise Refused("A username is 1 to 150 letters, digits and @ . + - _ with no spaces.") from error
    with library_lock():
        if namesake := User.objects.filter(username__iexact=user.username).first():
            way_out = "Choose another." if namesake.is_active else "Reactivate them, or choose another."
            raise Refused(f"The username “{namesake}” is taken. {way_out}")
        sign_in = _give_password(user)
        _give_roles(user, roles)
    return sign_in


def set_roles(actor: Actor, person: User, roles: Iterable[Role]) -> None:
    with _managing(actor, person) as user:
        _give_roles(user, roles)


def reset_password(actor: Actor, person: User) -> SignIn:
    """This also signs them out everywhere, and lifts a lockout."""
    with _managing(actor, person) as user:
        return _give_password(user)


def set_active(actor: Actor, person: User, is_active: bool) -> None:
    with _managing(actor, person) as user:
        user.is_active = is_active
        user.save(update_fields=["is_active"])


def lift_lockout(actor: Actor, person: User) -> None:
    with _managing(actor, person) as user:
        forget_failed_sign_ins(username=user.username)


def set_up_demo_account(role: Role) -> SignIn:
    """Whatever was done to it in the last demo, it signs in again with its role."""
    user = User.objects.filter(username=role.lower()).first()
    if user is None:
        return add_person(COMMAND_LINE, role.lower(), [role])
    set_active(COMMAND_LINE, user, True)
    set_roles(COMMAND_LINE, user, [role])
    return reset_password(COMMAND_LINE, user)


def may_manage(actor: Actor, person: User) -> bool:
    outranks_leads = actor.user is None or actor.user.is_superuser
    return actor.is_lead and (outranks_leads or not person.is_superuser)


@contextmanager
def _managing(actor: Actor, person: User) -> Iterator[User]:
    actor.require(Role.LEAD, "manage people")
    leads = User.objects.filter(Q(is_superuser=True) | Q(groups__name=Role.LEAD), is_active=True)
    with library_lock():
        user = User.objects.get(pk=person.pk)
        if not may_manage(actor, user):
            raise NotAllowed(f"{user} is a superuser. Only a superuser can change that account.")
        had_a_lead = leads.exists()
        yield user
        if had_a_lead and not leads.exists():
            raise Refused(f"{user} is the only lead. Make somebody else a lead first.")


def _give_password(user: User) -> SignIn:
    password = secrets.token_urlsafe(12)
    user.set_password(password)
    user.save()
    forget_failed_sign_ins(username=user.username)
    return SignIn(user, password)


def _give_roles(user: User, roles: Iterable[Role]) -> None:
    user.groups.set(Group.objects.get_or_create(name=role)[0] for role in roles)
