"""Ends at once the access that a change of members takes away, without visiting each thread first."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, QuerySet

from threads.actions.revoking import revoke, trees
from threads.log import events
from threads.log.broadcast import emit_to_all
from threads.models import Member, Role, Thread
from threads.projects.models import Project
from threads.users import UserId

MANY_THREADS = 20


def is_large(project: Project) -> bool:
    return project.threads.all()[MANY_THREADS:].exists()


def revoke_access(project: Project, user_ids: Collection[UserId]) -> None:
    """For those who have left the project, or have a lower role in it."""
    roots = project.threads.kept().filter(parent=None)
    inside = project.members.values("user_id")
    owners = Member.objects.filter(thread=OuterRef("id"), direct_role=Role.OWNER, user__in=inside)
    release(roots.filter(~Exists(owners)))
    revoke(Member.objects.filter(thread__in=roots, user__in=user_ids))


def release(roots: QuerySet[Thread]) -> None:
    """Take threads out of their project, with all that it granted."""
    ids = list(roots.values_list("id", flat=True))
    emit_to_all(trees(ids), events.BranchChanged())
    trees(ids).update(project=None)
    revoke(Member.objects.filter(thread__in=ids))
