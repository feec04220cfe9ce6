"""Keeps a project's member rows true to its groups. It runs under the project's lock."""

from collections import defaultdict

from threads.actions.groups import Grants, highest
from threads.projects.models import Project, ProjectMember
from threads.users import UserId


def apply_groups(project: Project) -> None:
    grants = Grants(project.groups.all())
    rows = list(project.members.values_list("user", "role", "direct_role"))
    changed = defaultdict[tuple[str, str | None], list[UserId]](list)
    for user_id, role, direct_role in rows:
        own, granted = role if direct_role is None else direct_role, grants.roles.get(user_id)
        if (new := (highest(own, granted), own if granted else None)) != (role, direct_role):
            changed[new].append(user_id)
    for (role, direct_role), user_ids in changed.items():
        members = project.members.filter(user__in=user_ids)
        if role:
            members.update(role=role, direct_role=direct_role)
        else:
            members.delete()
    present = {row[0] for row in rows}
    ProjectMember.objects.bulk_create(
        ProjectMember(project=project, user_id=user_id, role=role, direct_role="")
        for user_id, role in grants.roles.items()
        if user_id not in present
    )
    grants.record()
