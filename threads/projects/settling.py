"""Carries a change of a project's members to its threads.

The change is committed under the project's lock, and then carried to the threads one by one. A thread enters
a project under that lock too, so it either finds the new members or is among those visited.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from threads.actions.access import SITE, Actor
from threads.actions.following import admitting
from threads.actions.groups import RANKS
from threads.actions.roles import settle
from threads.log.change import changing
from threads.log.transactions import writing
from threads.models import Member, Role, Thread
from threads.projects.access import holding, tell
from threads.projects.groups import apply_groups
from threads.projects.models import Project
from threads.projects.revoking import is_large, release, revoke_access
from threads.refusals import NotFound
from threads.users import UserId

ABANDONED_AFTER = timedelta(seconds=30)


@contextmanager
def changing_members(project_id: UUID | str, actor: Actor, role: Role) -> Iterator[Project]:
    with holding(project_id, actor, role) as project:
        before = _roles(project)
        yield project
        apply_groups(project)
        after, large = _roles(project), is_large(project)
        _revoke(project, before, after, at_once=large)
        project.unsettled_since = timezone.now()
        project.save()
        tell(before | after)
    # The admin's transaction must not take in a large project's threads.
    if large:
        transaction.on_commit(partial(_settle_threads, project))
    else:
        _settle_threads(project)


def follow_groups(project_id: UUID) -> None:
    """Nobody is waiting to visit the threads, so they are left to the tick at once."""
    with suppress(NotFound), holding(project_id, SITE, Role.OWNER) as project:
        before = _roles(project)
        apply_groups(project)
        if (after := _roles(project)) != before:
            _revoke(project, before, after, at_once=True)
            project.unsettled_since = timezone.now() - ABANDONED_AFTER
            project.save()
            tell(before | after)


def settling_abandoned() -> Iterator[None]:
    """Finish a change of members that a crash cut short."""
    if project := Project.objects.filter(unsettled_since__lt=timezone.now() - ABANDONED_AFTER).first():
        yield from _settling(project, announce=True)


def _roles(project: Project) -> dict[UserId, str]:
    return dict(project.members.values_list("user", "role"))


def _revoke(project: Project, before: dict[UserId, str], after: dict[UserId, str], *, at_once: bool) -> None:
    if gone := before.keys() - after.keys():
        _release_co_owned(project, gone)
    if at_once:
        lowered = {each for each in before.keys() - gone if RANKS[after[each]] < RANKS[before[each]]}
        revoke_access(project, gone | lowered)


def _release_co_owned(project: Project, leaver_ids: Collection[UserId]) -> None:
    """Take out the threads that the leavers began, and that another owner would hold in the project.

    `settle` takes out the rest, but can't tell these from threads that were shared with an outsider.
    """
    owners = Member.objects.filter(thread__project=project, direct_role=Role.OWNER)
    held = owners.filter(user_id__in=project.members.values("user")).values("thread_id")
    begun = owners.filter(user_id__in=leaver_ids, began=True, thread_id__in=held)
    if is_large(project):
        release(Thread.objects.filter(id__in=begun.values("thread_id")))
    for thread_id in list(begun.order_by("thread_id").values_list("thread_id", flat=True)):
        with suppress(NotFound), changing(thread_id, deleted_too=True) as change:
            if change.thread.project_id == project.id:
                change.thread.project = None
                settle(change)


def _settle_threads(project: Project) -> None:
    list(_settling(project, announce=is_large(project)))


def _settling(project: Project, *, announce: bool) -> Iterator[None]:
    """`announce` is for after `revoke_access`, which changes rows without telling the thread lists."""
    deleted = not project.members.exists()
    for thread_id in list(project.threads.kept().filter(parent=None).values_list("id", flat=True)):
        yield from admitting(thread_id, announce=announce)
    # A later change has its own mark, which only its own pass may clear.
    settled = Project.objects.filter(id=project.id, unsettled_since=project.unsettled_since)
    with writing():
        if deleted:
            settled.delete()
        else:
            settled.update(unsettled_since=None)
    yield
