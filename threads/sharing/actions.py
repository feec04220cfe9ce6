"""A thread's read-only link. It has at most one, and a revoked key never works again."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser

from threads.actions.access import SITE, Actor, Authority, acting
from threads.log import events
from threads.models import Role
from threads.refusals import NotFound
from threads.sharing.models import Link
from threads.users import UserId


def create_link(thread_id: UUID | str, actor: Actor) -> Link:
    """Asking again gives the same link."""
    maker = None if isinstance(actor, Authority) else actor.pk
    with acting(thread_id, actor, Role.OWNER) as change:
        if (old := Link.objects.filter(thread=change.thread).first()) and not old.works:
            old.delete()
        link, new = Link.objects.get_or_create(thread=change.thread, defaults={"made_by_id": maker})
        if new:
            change.emit(events.LinkUpdated(linked=True))
        return link


def revoke_link(thread_id: UUID | str, actor: Actor) -> None:
    with acting(thread_id, actor, Role.OWNER) as change:
        if Link.objects.filter(thread=change.thread).delete()[0]:
            change.emit(events.LinkUpdated(linked=False))


def revoke_links_made_by(user_ids: Collection[UserId], **signal: Any) -> None:
    for thread_id in list(Link.objects.filter(made_by__in=user_ids).values_list("thread_id", flat=True)):
        with suppress(NotFound):
            revoke_link(thread_id, SITE)


def revoke_links_of_leaver(user: AbstractBaseUser, **signal: Any) -> None:
    revoke_links_made_by([user.pk])
