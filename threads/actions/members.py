"""Who belongs to a thread. Every thread keeps an owner of its own, whatever becomes of its project."""

from contextlib import suppress
from uuid import UUID

from django.utils.translation import gettext as _

from threads.actions.access import Actor, Authority, acting, check_sharing
from threads.actions.groups import named_group, unshare
from threads.actions.roles import JOINING_AT_ONCE, is_stranded, named_id, named_user, settle
from threads.log.change import Change, changing
from threads.models import Member, Role, ThreadGroup
from threads.refusals import Conflict, NotFound
from threads.signals import thread_shared
from threads.users import UserId


def set_member(thread_id: UUID | str, actor: Actor, username: str, role: Role) -> Member:
    """Add someone, or change their direct role. A higher role from a group or the project still counts."""
    with acting(thread_id, actor, Role.OWNER) as change:
        check_sharing(change.thread)
        members = change.thread.members
        user = named_user(username)
        changed = not members.filter(user_id=user.pk, direct_role=role).exists()
        member, new = members.update_or_create(
            user_id=user.pk,
            defaults={"direct_role": role},
            create_defaults={"direct_role": role, "role": role, "active_at": change.thread.active_at},
        )
        _require_an_owner(change)
        settle(change, announce=changed)
        if new:
            _tell(change, actor, [user.pk])
        member.refresh_from_db()
        return member


def set_group(thread_id: UUID | str, actor: Actor, group: str, role: Role) -> ThreadGroup:
    """Share with a group, or change its role. The tick admits whoever a kill has left waiting."""
    with acting(thread_id, actor, Role.OWNER) as change:
        check_sharing(change.thread)
        found = named_group(group, actor)
        share, _new = change.thread.groups.update_or_create(group=found, defaults={"role": role})
        whole = _admit(change, actor)
    with suppress(NotFound):
        while not whole:
            with changing(thread_id) as change:
                whole = _admit(change, actor)
    return share


def remove_group(thread_id: UUID | str, actor: Actor, group: str) -> None:
    with acting(thread_id, actor, Role.OWNER) as change:
        check_sharing(change.thread)
        unshare(change.thread.groups.all(), group)
        settle(change, announce=True)


def remove_member(thread_id: UUID | str, actor: Actor, username: str) -> None:
    """An owner removes anyone; anyone may leave. A role from a group or the project stays."""
    user_id = named_id(username)
    leaving = not isinstance(actor, Authority) and actor.pk == user_id
    with acting(thread_id, actor, Role.VIEWER if leaving else Role.OWNER) as change:
        check_sharing(change.thread)
        member = change.thread.members.filter(user=user_id)
        if not member.exists():
            raise NotFound(_("That user is no member of this thread."))
        if change.thread.parent_id:
            raise Conflict(_("A subagent’s thread has the members of its parent. Change them there."))
        if not member.exclude(direct_role="").update(direct_role=""):
            if member.exclude(group_role=None).exists():
                raise Conflict(_("That user is a member through a group, for as long as they are in it."))
            raise Conflict(_("That user is a member through the project. Remove them there."))
        _require_an_owner(change)
        settle(change, announce=True)


def _admit(change: Change, actor: Actor) -> bool:
    """One batch of newcomers joins, and is told. False while more are to come."""
    people = change.thread.members.order_by("id").values_list("user", flat=True)
    present = set(people.all())
    whole = settle(change, announce=True, at_most=JOINING_AT_ONCE)
    _tell(change, actor, [each for each in people.all() if each not in present])
    return whole


def _tell(change: Change, actor: Actor, user_ids: list[UserId]) -> None:
    if user_ids and not isinstance(actor, Authority):
        thread_shared.send(Member, thread=change.thread, user_ids=user_ids, by=actor)


def _require_an_owner(change: Change) -> None:
    if not change.thread.members.filter(direct_role=Role.OWNER).exists():
        raise Conflict(_("A thread needs an owner. Make someone else an owner first."))
    if is_stranded(change.thread):
        raise Conflict(_("This thread needs an owner who is in its project. Add one, or move it out first."))
