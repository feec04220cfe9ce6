"""The people and the groups that a project is shared with. It always has a person as its owner."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import Q
from django.utils.translation import gettext as _

from threads.actions.access import SITE, Actor, Authority
from threads.actions.following import leave_all_groups
from threads.actions.groups import named_group, unshare
from threads.actions.heirs import heir_among
from threads.actions.roles import named_id, named_user
from threads.log.shapes import Shape
from threads.models import Role
from threads.projects.groups import apply_groups
from threads.projects.models import Project, ProjectGroup, ProjectMember
from threads.projects.settling import changing_members
from threads.refusals import Conflict, NotFound
from threads.users import name_of

DIRECT_OWNER = Q(direct_role=Role.OWNER) | Q(direct_role=None, role=Role.OWNER)


def set_project_member(project_id: UUID | str, actor: Actor, username: str, role: Role) -> ProjectMember:
    with changing_members(project_id, actor, Role.OWNER) as project:
        member, _new = project.members.update_or_create(
            user_id=named_user(username).pk, defaults={"role": role, "direct_role": None}
        )
        _require_an_owner(project)
        apply_groups(project)
        member.refresh_from_db()
    return member


def set_project_group(project_id: UUID | str, actor: Actor, group: str, role: Role) -> ProjectGroup:
    with changing_members(project_id, actor, Role.OWNER) as project:
        share, _new = project.groups.update_or_create(
            group=named_group(group, actor), defaults={"role": role}
        )
    return share


def remove_project_group(project_id: UUID | str, actor: Actor, group: str) -> None:
    with changing_members(project_id, actor, Role.OWNER) as project:
        unshare(project.groups.all(), group)


def remove_project_member(project_id: UUID | str, actor: Actor, username: str) -> None:
    """An owner removes anyone; anyone may leave. Their own threads go with them, out of the project."""
    user_id = named_id(username)
    leaving = not isinstance(actor, Authority) and actor.pk == user_id
    with changing_members(project_id, actor, Role.VIEWER if leaving else Role.OWNER) as project:
        if (member := project.members.filter(user=user_id).first()) is None:
            raise NotFound(_("That user is no member of this project."))
        if not member.own_role:
            raise Conflict(_("That user is a member through a group, for as long as they are in it."))
        member.delete()
        _require_an_owner(project)


def hand_over_projects(user: AbstractBaseUser, **signal: Any) -> None:
    """A project that is about to lose its last owner passes to another member."""
    owned = ProjectMember.objects.filter(DIRECT_OWNER, user_id=user.pk)
    for project_id in list(owned.values_list("project_id", flat=True)):
        with suppress(NotFound), changing_members(project_id, SITE, Role.OWNER) as project:
            _appoint_heir(project, user)


def leave_all_projects(user: AbstractBaseUser, **signal: Any) -> None:
    """A project that loses its last owner passes to another member."""
    leave_all_groups(user)
    for project_id in list(Project.objects.filter(members__user_id=user.pk).values_list("id", flat=True)):
        with suppress(NotFound), changing_members(project_id, SITE, Role.OWNER) as project:
            _appoint_heir(project, user)
            project.members.filter(user_id=user.pk).delete()


def project_member_shape(member: ProjectMember) -> Shape:
    shape: Shape = {"username": name_of(member.user), "role": member.role}
    if member.own_role != member.role:
        shape["from_group"] = True
        if member.own_role:
            shape["direct_role"] = member.own_role
    return shape


def _appoint_heir(project: Project, leaver: AbstractBaseUser) -> None:
    others = project.members.exclude(user_id=leaver.pk)
    if not others.filter(DIRECT_OWNER).exists() and (heir := heir_among(others)) is not None:
        others.filter(user=heir).update(role=Role.OWNER, direct_role=None)


def _require_an_owner(project: Project) -> None:
    if not project.members.filter(DIRECT_OWNER).exists():
        raise Conflict(_("A project needs an owner. Make someone else an owner first."))
