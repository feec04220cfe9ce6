"""What somebody handed out ends with their access, and doesn't come back with it."""

from collections.abc import Collection
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.utils import timezone

from agentsite.accounts.models import Invitation, Token, User
from threads.signals import users_deactivated


def revoke_all(user_ids: Collection[int], **signal: Any) -> None:
    """Also run on reactivating, since a deactivation in plain SQL revokes nothing."""
    Token.objects.filter(user__in=user_ids).delete()
    users_deactivated.send(User, user_ids=user_ids)
    _withdraw_invitations(user_ids)
    sign_out(user_ids)


def revoke_before_deleting(instance: User, **signal: Any) -> None:
    """The rest is deleted with the user."""
    _withdraw_invitations([instance.pk])


def _withdraw_invitations(user_ids: Collection[int]) -> None:
    now = timezone.now()
    unused = Invitation.objects.filter(created_by__in=user_ids, accepted_at=None, expires_at__gt=now)
    unused.update(expires_at=now)


def sign_out(user_ids: Collection[int], spare: str | None = None) -> None:
    """A session names its user only inside its signed data."""
    claims = set(map(str, user_ids))
    current = Session.objects.filter(expire_date__gt=timezone.now()).iterator()
    keys = [session.pk for session in current if session.get_decoded().get(SESSION_KEY) in claims]
    Session.objects.filter(pk__in=keys).exclude(pk=spare).delete()
