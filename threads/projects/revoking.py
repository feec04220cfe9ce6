"""Ends at once the access that a change of members takes away, in a project too large to visit first.

It takes a fixed number of statements, and only ever removes or lowers. `settle` follows for each thread.
"""

from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from threads.log import events
from threads.log.broadcast import emit_to_all
from threads.log.frames import Commit, committed, frame
from threads.models import Member, Role, Thread
from threads.projects.models import Project

MANY_THREADS = 20


def is_large(project: Project) -> bool:
    return project.threads.all()[MANY_THREADS:].exists()


def revoke_access(project: Project) -> None:
    roots = project.threads.kept().filter(parent=None)
    inside = project.members.values("user_id")
    owners = Member.objects.filter(thread=OuterRef("id"), direct_role=Role.OWNER, user__in=inside)
    release(roots.filter(~Exists(owners)))
    members = Member.objects.filter(thread__in=roots)
    _remove(members.filter(direct_role="").exclude(user__in=inside))
    for role, higher in ((Role.EDITOR, Role.OWNER), (Role.VIEWER, Role.EDITOR)):
        entitled = project.members.filter(role__in=[higher, Role.OWNER]).values("user_id")
        too_high = members.filter(role=higher).exclude(direct_role=higher).exclude(user__in=entitled)
        too_high.update(role=role)


def release(roots: QuerySet[Thread]) -> None:
    """Take threads out of their project, with all that it granted."""
    ids = list(roots.values_list("id", flat=True))
    emit_to_all(_trees(ids), events.BranchChanged())
    members = Member.objects.filter(thread__in=ids)
    _delete(members.filter(direct_role=""))
    members.update(role=F("direct_role"))
    _follow_roots(ids)
    _trees(ids).update(project=None)


def _remove(members: QuerySet[Member]) -> None:
    ids = list(members.values_list("thread_id", flat=True).distinct())
    # A feed that meets this event reads its thread anew, and ends if it may not.
    emit_to_all(_trees(ids), events.BranchChanged())
    _delete(members)
    _follow_roots(ids)


def _delete(members: QuerySet[Member]) -> None:
    listed = members.exclude(active_at=None).values_list("user_id", "thread_id")
    hints = [(user_id, frame("sidebar.removed", thread_id)) for user_id, thread_id in listed]
    members.delete()
    commit = Commit(thread_id="", generation=0, frames=[], sidebar=hints)
    transaction.on_commit(partial(committed.send, Project, commit=commit))


def _follow_roots(ids: list[UUID]) -> None:
    """Take out of subagents' threads whoever has left the parent: first the children, then theirs."""
    in_parent = Member.objects.filter(thread=OuterRef("thread__parent"), user=OuterRef("user"))
    for level in ("thread__parent__in", "thread__parent__parent__in"):
        Member.objects.filter(~Exists(in_parent), **{level: ids}).delete()


def _trees(ids: list[UUID]) -> QuerySet[Thread]:
    children = Thread.objects.filter(parent__in=ids).values("id")
    return Thread.objects.filter(Q(id__in=ids) | Q(parent__in=ids) | Q(parent__in=children))
