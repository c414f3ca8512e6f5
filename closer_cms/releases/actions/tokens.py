"""Makes and revokes the tokens with which pipelines read the feed."""

import secrets

from django.utils import timezone

from closer_cms.accounts.roles import Actor, Role
from closer_cms.core.canonical import sha256
from closer_cms.core.refusals import Refused
from closer_cms.events.record import record
from closer_cms.releases.models import Token
from closer_cms.storage.lock import library_lock

PREFIX = "closer_"  # lets secret scanners recognise one


def make_token(actor: Actor, name: str) -> str:
    """The secret, which is not stored. It is random, so a fast hash is as safe as a slow one."""
    actor.require(Role.LEAD, "make a token")
    if not name.strip():
        raise Refused("Name the token after what uses it, so that you know which to revoke.")
    secret = PREFIX + secrets.token_urlsafe(32)
    with library_lock():
        token = Token.objects.create(name=name.strip(), sha256=sha256(secret.encode()), author=actor.user)
        record(actor, "token.made", token=token.pk, name=token.name)
    return secret


def revoke_token(actor: Actor, token: Token) -> None:
    actor.require(Role.LEAD, "revoke a token")
    with library_lock():
        if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
            record(actor, "token.revoked", token=token.pk, name=token.name)
