"""Ends at once the access that people have lost in many threads.

It takes a fixed number of statements, and only ever removes or lowers. `settle` follows for each thread.
"""

from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from threads.log import events
from threads.log.broadcast import emit_to_all
from threads.log.frames import Commit, committed, frame
from threads.models import Member, Role, Thread

STEPS_DOWN = ((Role.OWNER, Role.EDITOR), (Role.EDITOR, Role.VIEWER))


def at_least(role: Role) -> list[Role]:
    return [each for each in Role if each.includes(role)]


def revoke(members: QuerySet[Member]) -> None:
    """Remove or lower those of these members whose role none of its three sources gives any more."""
    lost = members.filter(_lacking(Role.VIEWER))
    too_high = {role: members.filter(_lacking(role), role=role) for role, _lower in STEPS_DOWN}
    changed = lost | too_high[Role.OWNER] | too_high[Role.EDITOR]
    if not (ids := list(changed.values_list("thread_id", flat=True).distinct())):
        return
    # A feed that meets this event reads its thread anew, and ends if it may not.
    emit_to_all(trees(ids), events.BranchChanged())
    _delete(lost)
    for role, lower in STEPS_DOWN:
        too_high[role].update(role=lower)
    _follow_roots(ids)


def trees(ids: list[UUID]) -> QuerySet[Thread]:
    children = Thread.objects.filter(parent__in=ids).values("id")
    return Thread.objects.filter(Q(id__in=ids) | Q(parent__in=ids) | Q(parent__in=children))


def _lacking(role: Role) -> Q:
    roles = at_least(role)
    by_project = Thread.objects.filter(
        id=OuterRef("thread"), project__members__user=OuterRef("user"), project__members__role__in=roles
    )
    return ~Q(direct_role__in=roles) & ~Q(group_role__in=roles) & ~Q(Exists(by_project))


def _delete(members: QuerySet[Member]) -> None:
    listed = members.exclude(active_at=None).values_list("user_id", "thread_id")
    hints = [(user_id, frame("sidebar.removed", thread_id)) for user_id, thread_id in listed]
    members.delete()
    commit = Commit(thread_id="", generation=0, frames=[], sidebar=hints)
    transaction.on_commit(partial(committed.send, Member, commit=commit))


def _follow_roots(ids: list[UUID]) -> None:
    """Take out of subagents' threads whoever has left the parent: first the children, then theirs."""
    in_parent = Member.objects.filter(thread=OuterRef("thread__parent"), user=OuterRef("user"))
    for level in ("thread__parent__in", "thread__parent__parent__in"):
        Member.objects.filter(~Exists(in_parent), **{level: ids}).delete()
