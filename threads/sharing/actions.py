"""A thread's read-only link. It has at most one, and a revoked key never works again."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser

from threads.actions.access import Actor, Authority, acting
from threads.log import events
from threads.log.broadcast import emit_to_all
from threads.log.transactions import writing
from threads.models import Role, Thread
from threads.sharing.models import Link
from threads.users import UserId


def create_link(thread_id: UUID | str, actor: Actor, signed_in: bool | None = None) -> Link:
    """Asking again gives the same link. It keeps its readers unless `signed_in` is given."""
    maker = None if isinstance(actor, Authority) else actor.pk
    with acting(thread_id, actor, Role.OWNER) as change:
        if (old := Link.objects.filter(thread=change.thread).first()) and not old.works:
            old.delete()
        link, new = Link.objects.get_or_create(thread=change.thread, defaults={"made_by_id": maker})
        changed = signed_in is not None and signed_in != link.signed_in
        if changed:
            link.signed_in = bool(signed_in)
            link.save(update_fields=["signed_in"])
        if new or changed:
            change.emit(events.LinkUpdated(linked=True, link_signed_in=link.signed_in))
        return link


def revoke_link(thread_id: UUID | str, actor: Actor) -> None:
    with acting(thread_id, actor, Role.OWNER) as change:
        if Link.objects.filter(thread=change.thread).delete()[0]:
            change.emit(events.LinkUpdated(linked=False))


def revoke_links_made_by(user_ids: Collection[UserId], **signal: Any) -> None:
    links = Link.objects.filter(made_by__in=user_ids)
    with writing():
        linked = Thread.objects.filter(id__in=links.values("thread_id"))
        emit_to_all(linked.exclude(deleted_at__isnull=False), events.LinkUpdated(linked=False))
        links.delete()


def revoke_links_of_leaver(user: AbstractBaseUser, **signal: Any) -> None:
    revoke_links_made_by([user.pk])
