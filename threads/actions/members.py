"""Who belongs to a thread. Every thread keeps an owner."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from sessions_core.text import storable
from threads.actions.access import Actor, Authority, acting
from threads.actions.threads import mark_deleted
from threads.log.change import Change, changing
from threads.log.shapes import members_shape
from threads.models import Member, Message, Role
from threads.refusals import Conflict, Invalid, NotFound


def set_member(thread_id: UUID | str, actor: Actor, username: str, role: Role) -> Member:
    """Add someone, or change their role."""
    with acting(thread_id, actor, Role.OWNER) as change:
        user = get_user_model().objects.filter(username=storable(username), is_active=True).first()
        if user is None:
            raise Invalid(_("There is no user of that name."), "username")
        member, _created = change.thread.members.update_or_create(
            user=user, defaults={"role": role, "active_at": change.thread.active_at}
        )
        _require_an_owner(change)
        _announce(change)
        return member


def remove_member(thread_id: UUID | str, actor: Actor, username: str) -> None:
    """An owner removes anyone; anyone may leave."""
    leaving = not isinstance(actor, Authority) and actor.get_username() == username
    with acting(thread_id, actor, Role.VIEWER if leaving else Role.OWNER) as change:
        if (member := change.thread.members.filter(user__username=storable(username)).first()) is None:
            raise NotFound(_("That user is no member of this thread."))
        _remove(change, member)
        _require_an_owner(change)
        _announce(change)


def leave_all_threads(instance: AbstractBaseUser, **signal: Any) -> None:
    """Before a user is deleted: their private threads go, and shared ones pass to the earliest member."""
    for member in Member.objects.filter(user_id=instance.pk).select_related("user"):
        with suppress(NotFound), changing(member.thread_id) as change:
            _remove(change, member)
            others = change.thread.members.order_by("id")
            if (heir := others.first()) is None:
                mark_deleted(change)
                continue
            if not others.filter(role=Role.OWNER).exists():
                others.filter(id=heir.id).update(role=Role.OWNER)
            _announce(change)
    _disown_prompts(instance)


def _disown_prompts(user: AbstractBaseUser) -> None:
    """Any number of messages lose their author, so viewers get a new snapshot, not an event for each."""
    written = Message.objects.filter(author_id=user.pk)
    for thread_id in written.values_list("thread_id", flat=True).distinct():
        with suppress(NotFound), changing(thread_id) as change:
            written.filter(thread_id=thread_id).update(author=None)
            change.emit("branch.changed")


def _remove(change: Change, member: Member) -> None:
    change.emit("member.removed", username=member.user.get_username())
    change.unlist(member.user_id)
    member.delete()


def _require_an_owner(change: Change) -> None:
    if not change.thread.members.filter(role=Role.OWNER).exists():
        raise Conflict(_("A thread needs an owner. Make someone else an owner first."))


def _announce(change: Change) -> None:
    change.emit("thread.updated", members=members_shape(change.thread))
    change.relist = True
