"""Projects and their members.

A change of members is committed under the project's lock, and then carried to the threads one by one. A
thread enters a project under that lock too, so it either finds the new members or is among those visited.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from threads.actions.access import SITE, Actor, Authority, acting, check_sharing
from threads.actions.following import REVOKED_AT_ONCE, admitting, leave_all_groups
from threads.actions.groups import RANKS, behind, named_group, unshare
from threads.actions.heirs import heir_among
from threads.actions.instructions import clean_instructions, rewritten
from threads.actions.roles import named_id, named_user, settle
from threads.actions.texts import clean_text
from threads.log.change import changing
from threads.log.frames import Commit, committed, frame
from threads.log.shapes import Shape
from threads.log.transactions import writing
from threads.models import Member, Role, Thread
from threads.models.ids import parse_id
from threads.projects.groups import apply_groups
from threads.projects.models import Project, ProjectGroup, ProjectMember
from threads.projects.revoking import is_large, release, revoke_access
from threads.refusals import Conflict, Forbidden, NotFound
from threads.users import UserId, name_of

NAME_LENGTH = 200
ABANDONED_AFTER = timedelta(seconds=30)
DIRECT_OWNER = Q(direct_role=Role.OWNER) | Q(direct_role=None, role=Role.OWNER)


def project_membership(
    project_id: UUID | str, user: AbstractBaseUser, role: Role = Role.VIEWER
) -> ProjectMember:
    """The user's place in a project, with `project` loaded, if it includes `role`."""
    missing = _("There is no such project.")
    members = ProjectMember.objects.filter(project_id=parse_id(project_id, missing), user_id=user.pk)
    if (member := members.select_related("project").first()) is None:
        raise NotFound(missing)
    if not Role(member.role).includes(role):
        raise Forbidden(
            _("Only an owner of this project may do that.")
            if role == Role.OWNER
            else _("You may read this project, but not change it.")
        )
    return member


@contextmanager
def holding(project_id: UUID | str, actor: Actor, role: Role) -> Iterator[Project]:
    """Lock a project for someone. The check follows the lock, so a removal cannot slip between."""
    missing = _("There is no such project.")
    with writing():
        projects = Project.objects.select_for_update(no_key=True)
        if (project := projects.filter(id=parse_id(project_id, missing)).first()) is None:
            raise NotFound(missing)
        if not isinstance(actor, Authority):
            project_membership(project_id, actor, role)
        yield project


def clean_name(name: str) -> str:
    return clean_text(name, "name", NAME_LENGTH).strip()


def create_project(user: AbstractBaseUser, name: str, instructions: str = "") -> ProjectMember:
    project = Project(name=clean_name(name), instructions=clean_instructions(instructions))
    with writing():
        project.save()
        _tell([user.pk])
        return project.members.create(user_id=user.pk, role=Role.OWNER)


def update_project(
    project_id: UUID | str,
    actor: Actor,
    name: str | None = None,
    instructions: str | None = None,
    instructions_version: str | None = None,
) -> None:
    with holding(project_id, actor, Role.EDITOR) as project:
        if name is not None:
            project.name = clean_name(name)
        if instructions is not None:
            project.instructions = rewritten(project.instructions, instructions, instructions_version)
        project.save()
        _tell(_user_ids(project))


def delete_project(project_id: UUID | str, actor: Actor) -> None:
    """Without members it is gone for everyone. Its threads are then taken out, and kept."""
    with _changing_members(project_id, actor, Role.OWNER) as project:
        project.groups.all().delete()
        project.members.all().delete()


def set_project_member(project_id: UUID | str, actor: Actor, username: str, role: Role) -> ProjectMember:
    with _changing_members(project_id, actor, Role.OWNER) as project:
        member, _new = project.members.update_or_create(
            user_id=named_user(username).pk, defaults={"role": role, "direct_role": None}
        )
        _require_an_owner(project)
        apply_groups(project)
        member.refresh_from_db()
    return member


def set_project_group(project_id: UUID | str, actor: Actor, group: str, role: Role) -> ProjectGroup:
    with _changing_members(project_id, actor, Role.OWNER) as project:
        share, _new = project.groups.update_or_create(
            group=named_group(group, actor), defaults={"role": role}
        )
    return share


def remove_project_group(project_id: UUID | str, actor: Actor, group: str) -> None:
    with _changing_members(project_id, actor, Role.OWNER) as project:
        unshare(project.groups.all(), group)


def remove_project_member(project_id: UUID | str, actor: Actor, username: str) -> None:
    """An owner removes anyone; anyone may leave. Their own threads go with them, out of the project."""
    user_id = named_id(username)
    leaving = not isinstance(actor, Authority) and actor.pk == user_id
    with _changing_members(project_id, actor, Role.VIEWER if leaving else Role.OWNER) as project:
        if (member := project.members.filter(user=user_id).first()) is None:
            raise NotFound(_("That user is no member of this project."))
        if not member.own_role:
            raise Conflict(_("That user is a member through a group, for as long as they are in it."))
        member.delete()
        _require_an_owner(project)


def move_thread(thread_id: UUID | str, user: AbstractBaseUser, project_id: UUID | str | None) -> None:
    """Into a project, or with None out of any. Whoever moves a thread stays an owner of it."""
    target = nullcontext() if project_id is None else holding(project_id, user, Role.EDITOR)
    with target as project, acting(thread_id, user, Role.OWNER) as change:
        if change.thread.project != project:
            check_sharing(change.thread)
            change.thread.project = project
            mover = change.thread.members.filter(user_id=user.pk).exclude(direct_role=Role.OWNER)
            settle(change, announce=bool(mover.update(direct_role=Role.OWNER)))


def hand_over_projects(user: AbstractBaseUser, **signal: Any) -> None:
    """A project that is about to lose its last owner passes to another member."""
    owned = ProjectMember.objects.filter(DIRECT_OWNER, user_id=user.pk)
    for project_id in list(owned.values_list("project_id", flat=True)):
        with suppress(NotFound), _changing_members(project_id, SITE, Role.OWNER) as project:
            _appoint_heir(project, user)


def leave_all_projects(user: AbstractBaseUser, **signal: Any) -> None:
    """A project that loses its last owner passes to another member."""
    leave_all_groups(user)
    for project_id in list(Project.objects.filter(members__user_id=user.pk).values_list("id", flat=True)):
        with suppress(NotFound), _changing_members(project_id, SITE, Role.OWNER) as project:
            _appoint_heir(project, user)
            project.members.filter(user_id=user.pk).delete()


def settle_abandoned() -> bool:
    """Finish a change of members that a crash cut short. False when there is none."""
    return bool(list(settling_abandoned()))


def settling_abandoned() -> Iterator[None]:
    if project := Project.objects.filter(unsettled_since__lt=timezone.now() - ABANDONED_AFTER).first():
        yield from _settling(project, announce=True)


def following() -> Iterator[None]:
    """Visit each project whose groups have changed, with a pause after each transaction."""
    for project_id in behind(ProjectGroup.objects.all(), "project"):
        _follow_groups(project_id)
        yield


def follow_leavers(
    group_ids: Collection[int] | None, user_ids: Collection[UserId] | None, **signal: Any
) -> None:
    """End access in the transaction that takes people out of groups."""
    shares = ProjectGroup.objects.all()
    if group_ids is not None:
        shares = shares.filter(group__in=group_ids)
    members = ProjectMember.objects.filter(project__in=shares.values("project"), direct_role__isnull=False)
    if user_ids is not None:
        members = members.filter(user__in=user_ids)
    elif group_ids is None:
        members = members.filter(project__in=shares.filter(group=None).values("project"))
    places = Member.objects.filter(
        thread__project__in=members.values("project"), user__in=members.values("user")
    )
    if not places[REVOKED_AT_ONCE:].exists():
        for project_id in sorted(set(members.values_list("project", flat=True))):
            _follow_groups(project_id)


def _follow_groups(project_id: UUID) -> None:
    """Nobody is waiting to visit the threads, so they are left to the tick at once."""
    with suppress(NotFound), holding(project_id, SITE, Role.OWNER) as project:
        before = _roles(project)
        apply_groups(project)
        if (after := _roles(project)) != before:
            _revoke(project, before, after, at_once=True)
            project.unsettled_since = timezone.now() - ABANDONED_AFTER
            project.save()
            _tell(before | after)


@contextmanager
def _changing_members(project_id: UUID | str, actor: Actor, role: Role) -> Iterator[Project]:
    with holding(project_id, actor, role) as project:
        before = _roles(project)
        yield project
        apply_groups(project)
        after, large = _roles(project), is_large(project)
        _revoke(project, before, after, at_once=large)
        project.unsettled_since = timezone.now()
        project.save()
        _tell(before | after)
    # The admin's transaction must not take in a large project's threads.
    if large:
        transaction.on_commit(partial(_settle_threads, project))
    else:
        _settle_threads(project)


def _revoke(project: Project, before: dict[UserId, str], after: dict[UserId, str], *, at_once: bool) -> None:
    if gone := before.keys() - after.keys():
        _release_co_owned(project, gone)
    if at_once:
        lowered = {each for each in before.keys() - gone if RANKS[after[each]] < RANKS[before[each]]}
        revoke_access(project, gone | lowered)


def _appoint_heir(project: Project, leaver: AbstractBaseUser) -> None:
    others = project.members.exclude(user_id=leaver.pk)
    if not others.filter(DIRECT_OWNER).exists() and (heir := heir_among(others)) is not None:
        others.filter(user=heir).update(role=Role.OWNER, direct_role=None)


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


def _require_an_owner(project: Project) -> None:
    if not project.members.filter(DIRECT_OWNER).exists():
        raise Conflict(_("A project needs an owner. Make someone else an owner first."))


def _roles(project: Project) -> dict[UserId, str]:
    return dict(project.members.values_list("user", "role"))


def _user_ids(project: Project) -> set[UserId]:
    return set(project.members.values_list("user_id", flat=True))


def _tell(user_ids: Iterable[UserId]) -> None:
    hint = frame("projects.changed", None)
    commit = Commit(thread_id="", generation=0, frames=[], sidebar=[(user_id, hint) for user_id in user_ids])
    transaction.on_commit(partial(committed.send, Project, commit=commit))


def project_member_shape(member: ProjectMember) -> Shape:
    shape: Shape = {"username": name_of(member.user), "role": member.role}
    if member.own_role != member.role:
        shape["from_group"] = True
        if member.own_role:
            shape["direct_role"] = member.own_role
    return shape
