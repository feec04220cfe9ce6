"""Who may do what in a project."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from threads.actions.access import Actor, Authority
from threads.actions.open_tabs import tell_tabs
from threads.log.transactions import writing
from threads.models import Role
from threads.models.ids import parse_id
from threads.projects.models import Project, ProjectMember
from threads.refusals import Forbidden, NotFound
from threads.users import UserId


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


def tell(user_ids: Iterable[UserId]) -> None:
    tell_tabs("projects.changed", user_ids)
