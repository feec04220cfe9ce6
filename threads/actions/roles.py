"""Keeps a thread's Member rows true to their sources. These steps run inside another action's change.

A role is the higher of the direct one and the project's. A subagent's thread has its parent's members, as
viewers. A thread stays in a project only while one of its direct owners is in it, since it gets the project's
instructions and tools. Locks are taken in one order: project, thread, child.
"""

from collections.abc import Sequence
from itertools import product

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from sessions_core.text import storable
from threads.log import events
from threads.log.broadcast import emit_to_all
from threads.log.change import Change
from threads.log.shapes import members_shape
from threads.models import Member, Role, Thread
from threads.refusals import Invalid
from threads.users import UserId, find_active, name_of


def named_user(username: str) -> AbstractBaseUser:
    if (user := find_active(storable(username))) is None:
        raise Invalid(_("There is no user of that name."), "username")
    return user


def settle(change: Change, *, announce: bool = False) -> None:
    """Bring the rows up to date, here and in every descendant. Doing it twice changes nothing more."""
    if is_stranded(change.thread):
        change.thread.project = None
    roles = _roles(change.thread)
    _apply(change, roles, announce=announce)
    if change.thread.children.exists():
        _pass_down(change.thread, list(roles))


def is_stranded(thread: Thread) -> bool:
    """Whether it is in a project that none of its direct owners is in."""
    if not thread.project_id or thread.parent_id:
        return False
    return not in_project(thread).filter(direct_role=Role.OWNER).exists()


def in_project(thread: Thread) -> QuerySet[Member]:
    """Those of its members who are in its project too."""
    if not thread.project:
        return thread.members.none()
    return thread.members.filter(user_id__in=thread.project.members.values("user_id"))


def _roles(thread: Thread) -> dict[UserId, str]:
    grants = list(thread.members.exclude(direct_role="").values_list("user_id", "direct_role"))
    if thread.project:
        grants += thread.project.members.values_list("user_id", "role")
    return dict(sorted(grants, key=lambda grant: Role.values.index(grant[1])))


def _apply(change: Change, roles: dict[UserId, str], *, announce: bool = False) -> None:
    thread = change.thread
    members = {member.user_id: member for member in thread.members.select_related("user")}
    differs = roles != {user_id: member.role for user_id, member in members.items()}
    for user_id, member in members.items():
        if user_id not in roles:
            change.emit(events.MemberRemoved(name_of(member.user)))
            change.unlist(user_id)
            member.delete()
        elif member.role != roles[user_id]:
            member.role = roles[user_id]
            member.save(update_fields=["role"])
    active_at = None if thread.parent_id else thread.active_at
    Member.objects.bulk_create(
        Member(thread=thread, user_id=user_id, role=role, active_at=active_at)
        for user_id, role in roles.items()
        if user_id not in members
    )
    if differs or announce:
        change.emit(events.MembersUpdated(members_shape(thread)))
        change.relist = True


def _pass_down(thread: Thread, user_ids: Sequence[UserId]) -> None:
    """Make these the viewers of all its subagents' threads, in a fixed number of statements.

    Those all have the same members and project, so they all get the same events.
    """
    below = Thread.objects.below(thread).exclude(deleted_at__isnull=False)
    members = Member.objects.filter(thread__in=below)
    # A subagent that is starting one of its own holds its lock, and what it adds must be seen here.
    list(thread.children.select_for_update(no_key=True).order_by("id").values_list("id"))
    if not (ids := list(below.values_list("id", flat=True))):
        return
    news: list[events.ThreadEvent] = []
    held = set(members.values_list("thread_id", "user_id"))
    for user_id in {user_id for _thread, user_id in held} - set(user_ids):
        news.append(events.MemberRemoved(name_of(members.filter(user_id=user_id)[0].user)))
    missing = [place for place in product(ids, user_ids) if place not in held]
    if news or missing:
        members.exclude(user__in=user_ids).delete()
        Member.objects.bulk_create(
            Member(thread_id=id, user_id=user, role=Role.VIEWER) for id, user in missing
        )
        news.append(events.MembersUpdated(members_shape(below[0])))
    if below.exclude(project=thread.project_id).update(project=thread.project_id):
        news.append(events.ThreadUpdated({"project": thread.project_id}))
    if news:
        emit_to_all(below, *news)
