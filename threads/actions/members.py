"""Who belongs to a thread. Every thread keeps an owner of its own, whatever becomes of its project."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from sessions_core.text import storable
from threads.actions.access import Actor, Authority, acting, check_sharing
from threads.actions.roles import in_project, is_stranded, named_user, settle
from threads.actions.threads import mark_deleted
from threads.log import events
from threads.log.change import Change, changing
from threads.models import Member, Message, Role
from threads.refusals import Conflict, NotFound
from threads.signals import user_leaving, user_left
from threads.users import name_of, named


def set_member(thread_id: UUID | str, actor: Actor, username: str, role: Role) -> Member:
    """Add someone, or change their direct role. A higher role in the project still counts."""
    with acting(thread_id, actor, Role.OWNER) as change:
        check_sharing(change.thread)
        members = change.thread.members
        user = named_user(username)
        changed = not members.filter(user_id=user.pk, direct_role=role).exists()
        member, _new = members.update_or_create(
            user_id=user.pk,
            defaults={"direct_role": role},
            create_defaults={"direct_role": role, "role": role, "active_at": change.thread.active_at},
        )
        _require_an_owner(change)
        settle(change, announce=changed)
        member.refresh_from_db()
        return member


def remove_member(thread_id: UUID | str, actor: Actor, username: str) -> None:
    """An owner removes anyone; anyone may leave. A role in the project stays."""
    leaving = not isinstance(actor, Authority) and name_of(actor) == username
    with acting(thread_id, actor, Role.VIEWER if leaving else Role.OWNER) as change:
        check_sharing(change.thread)
        member = change.thread.members.filter(named(storable(username), "user"))
        if not member.exists():
            raise NotFound(_("That user is no member of this thread."))
        if change.thread.parent_id:
            raise Conflict(_("A subagent’s thread has the members of its parent. Change them there."))
        if not member.exclude(direct_role="").update(direct_role=""):
            raise Conflict(_("That user is a member through the project. Remove them there."))
        _require_an_owner(change)
        settle(change, announce=True)


def leave_all_threads(instance: AbstractBaseUser, **signal: Any) -> None:
    """Before a user is deleted: their private threads go, and shared ones pass to another member."""
    user_leaving.send(type(instance), user=instance)
    places = Member.objects.filter(user_id=instance.pk, thread__parent=None)
    for thread_id in list(places.values_list("thread_id", flat=True)):
        with suppress(NotFound), changing(thread_id, deleted_too=True) as change:
            _hand_over(change, instance)
    user_left.send(type(instance), user=instance)
    _disown_prompts(instance)


def _hand_over(change: Change, leaver: AbstractBaseUser) -> None:
    """To someone in the thread's project, if it can be. In the trash, only to whoever owns it already."""
    thread = change.thread
    others = thread.members.exclude(user_id=leaver.pk)
    if thread.deleted_at:
        others = others.filter(role=Role.OWNER)
    inside = others.filter(id__in=in_project(thread))
    heirs = (inside if inside.exists() else others).order_by("id")
    if (heir := heirs.filter(role=Role.OWNER).first() or heirs.first()) is None:
        mark_deleted(change)
        return
    if not heirs.filter(direct_role=Role.OWNER).exists():
        heirs.filter(id=heir.id).update(direct_role=Role.OWNER)
    thread.members.filter(user_id=leaver.pk).update(direct_role="")
    settle(change)


def _disown_prompts(user: AbstractBaseUser) -> None:
    """Any number of messages lose their author, so viewers get a new snapshot, not an event for each."""
    written = Message.objects.filter(author_id=user.pk)
    for thread_id in written.values_list("thread_id", flat=True).distinct():
        with suppress(NotFound), changing(thread_id) as change:
            written.filter(thread_id=thread_id).update(author=None)
            change.emit(events.BranchChanged())


def _require_an_owner(change: Change) -> None:
    if not change.thread.members.filter(direct_role=Role.OWNER).exists():
        raise Conflict(_("A thread needs an owner. Make someone else an owner first."))
    if is_stranded(change.thread):
        raise Conflict(_("This thread needs an owner who is in its project. Add one, or move it out first."))
