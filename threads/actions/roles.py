"""Keeps a thread's Member rows true to their sources. These steps run inside another action's change.

A role is the highest of the direct one, the groups' and the project's. A subagent's thread has its parent's
members, as viewers. A thread stays in a project only while one of its direct owners is in it, since it gets
the project's instructions and tools. Locks are taken in one order: project, thread, child.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from sessions_core.text import storable
from threads.actions.groups import Grants, highest
from threads.log import events
from threads.log.broadcast import emit_to_all
from threads.log.change import Change
from threads.log.shapes import members_shape
from threads.models import Member, Role, Thread
from threads.refusals import Invalid
from threads.users import UserId, find_active, find_user, username_at

JOINING_AT_ONCE = 100
"""So many people get their rows in one transaction, where the rest can follow in the next."""
NAMED_REMOVALS = 20
"""When more leave at once, viewers get a new snapshot in place of an event for each."""

Roles = tuple[str, str | None]
"""A member's `role` and `group_role`."""


def named_user(username: str) -> AbstractBaseUser:
    if (user := find_active(storable(username))) is None:
        raise Invalid(_("There is no user of that name."), "username")
    return user


def named_id(username: str) -> UserId | None:
    """Whom a removal means, whether they are active or not."""
    user = find_user(storable(username))
    return user.pk if user else None


def settle(change: Change, *, announce: bool = False, at_most: int | None = None) -> bool:
    """Bring the rows up to date, here and in every descendant. Doing it twice changes nothing more.

    With `at_most`, only so many people join, and the result is false while others still wait to.
    """
    thread = change.thread
    if is_stranded(thread):
        thread.project = None
    grants = Grants(thread.groups.all())
    fields = ("user", "role", "direct_role", "group_role")
    rows = {user_id: row for user_id, *row in thread.members.order_by("id").values_list(*fields)}
    by_project = (
        dict(thread.project.members.order_by("id").values_list("user", "role")) if thread.project else {}
    )
    direct = {user_id: row[1] for user_id, row in rows.items() if row[1]}
    people = list(direct | by_project | grants.roles)
    waiting = set([each for each in people if each not in rows][at_most:]) if at_most else set()
    roles = {
        each: (
            highest(direct.get(each), by_project.get(each), grants.roles.get(each)),
            grants.roles.get(each),
        )
        for each in people
        if each not in waiting
    }
    held = {user_id: (role, group_role) for user_id, (role, _direct, group_role) in rows.items()}
    _apply(change, held, roles)
    if announce or held != roles:
        change.emit(events.MembersUpdated(members_shape(thread)))
        change.relist = True
    grants.record(whole=not waiting)
    if thread.children.exists():
        _pass_down(thread, list(roles))
    return not waiting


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


def _apply(change: Change, held: dict[UserId, Roles], roles: dict[UserId, Roles]) -> None:
    thread = change.thread
    if gone := [user_id for user_id in held if user_id not in roles]:
        leavers = thread.members.filter(user__in=gone)
        for event in _removals(leavers):
            change.emit(event)
        for user_id in gone:
            change.unlist(user_id)
        leavers.delete()
    changed = defaultdict[Roles, list[UserId]](list)
    for user_id, new in roles.items():
        if held.get(user_id, new) != new:
            changed[new].append(user_id)
    for (role, group_role), user_ids in changed.items():
        thread.members.filter(user__in=user_ids).update(role=role, group_role=group_role)
    active_at = None if thread.parent_id else thread.active_at
    Member.objects.bulk_create(
        Member(thread=thread, user_id=user_id, role=role, group_role=group_role, active_at=active_at)
        for user_id, (role, group_role) in roles.items()
        if user_id not in held
    )


def _removals(leavers: QuerySet[Member]) -> list[events.ThreadEvent]:
    names = leavers.values_list(username_at("user"), flat=True).distinct()[: NAMED_REMOVALS + 1]
    if len(names) > NAMED_REMOVALS:
        return [events.BranchChanged()]
    return [events.MemberRemoved(str(name)) for name in names]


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
    if gone := {user_id for _thread, user_id in held} - set(user_ids):
        news += _removals(members.filter(user__in=gone))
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
