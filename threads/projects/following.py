"""Finds the projects whose groups have gained or lost people."""

from collections.abc import Collection, Iterator
from typing import Any

from threads.actions.following import REVOKED_AT_ONCE
from threads.actions.groups import behind
from threads.models import Member
from threads.projects.models import ProjectGroup, ProjectMember
from threads.projects.settling import follow_groups
from threads.users import UserId


def following() -> Iterator[None]:
    """Visit each project whose groups have changed, with a pause after each transaction."""
    for project_id in behind(ProjectGroup.objects.all(), "project"):
        follow_groups(project_id)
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
            follow_groups(project_id)
