"""Makes, changes and deletes projects, and moves threads in and out of them."""

from contextlib import nullcontext
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser

from threads.actions.access import Actor, acting, check_sharing
from threads.actions.instructions import clean_instructions, rewritten
from threads.actions.roles import settle
from threads.actions.texts import clean_text
from threads.log.transactions import writing
from threads.models import Role
from threads.projects.access import holding, tell
from threads.projects.models import Project, ProjectMember
from threads.projects.settling import changing_members

NAME_LENGTH = 200


def clean_name(name: str) -> str:
    return clean_text(name, "name", NAME_LENGTH).strip()


def create_project(user: AbstractBaseUser, name: str, instructions: str = "") -> ProjectMember:
    project = Project(name=clean_name(name), instructions=clean_instructions(instructions))
    with writing():
        project.save()
        tell([user.pk])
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
        tell(project.members.values_list("user_id", flat=True))


def delete_project(project_id: UUID | str, actor: Actor) -> None:
    """Without members it is gone for everyone. Its threads are then taken out, and kept."""
    with changing_members(project_id, actor, Role.OWNER) as project:
        project.groups.all().delete()
        project.members.all().delete()


def move_thread(thread_id: UUID | str, user: AbstractBaseUser, project_id: UUID | str | None) -> None:
    """Into a project, or with None out of any. Whoever moves a thread stays an owner of it."""
    target = nullcontext() if project_id is None else holding(project_id, user, Role.EDITOR)
    with target as project, acting(thread_id, user, Role.OWNER) as change:
        if change.thread.project != project:
            check_sharing(change.thread)
            change.thread.project = project
            mover = change.thread.members.filter(user_id=user.pk).exclude(direct_role=Role.OWNER)
            settle(change, announce=bool(mover.update(direct_role=Role.OWNER)))
