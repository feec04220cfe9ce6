"""Keeps a thread's Member rows true to their sources. These steps run inside another action's change.

A role is the higher of the direct one and the project's. A subagent's thread has its parent's members, as
viewers. A thread stays in a project only while one of its direct owners is in it, since it gets the project's
instructions and tools. Locks are taken in one order: project, thread, child.
"""

from contextlib import suppress

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from sessions_core.text import storable
from threads.log import events
from threads.log.change import Change, changing
from threads.log.shapes import members_shape
from threads.models import Member, Role, Thread
from threads.refusals import Invalid, NotFound
from threads.users import UserId, find_active, name_of


def named_user(username: str) -> AbstractBaseUser:
    if (user := find_active(storable(username))) is None:
        raise Invalid(_("There is no user of that name."), "username")
    return user


def settle(change: Change, *, announce: bool = False) -> None:
    """Bring the rows up to date, here and in every descendant. Doing it twice changes nothing more."""
    if is_stranded(change.thread):
        change.thread.project = None
    _apply(change, _roles(change.thread), announce=announce)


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
    for child_id in list(thread.children.existing().order_by("id").values_list("id", flat=True)):
        with suppress(NotFound), changing(child_id) as child:
            child.thread.project_id = thread.project_id
            _apply(child, dict.fromkeys(roles, Role.VIEWER))
