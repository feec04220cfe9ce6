from collections.abc import Mapping
from operator import attrgetter
from typing import Any, ClassVar

from django.db.models import prefetch_related_objects
from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions.groups import existing, group_shape
from threads.actions.instructions import version_of
from threads.api import member_requests, requests, responses
from threads.api.endpoints import Endpoint
from threads.api.paging import after_id, cursor_page, id_page, rows_after
from threads.log.shapes import Shape, time_shape
from threads.models import Role
from threads.models.prepared import Prepared
from threads.projects import actions, serializers
from threads.projects.access import project_membership
from threads.projects.members import (
    project_member_shape,
    remove_project_group,
    remove_project_member,
    set_project_group,
    set_project_member,
)
from threads.projects.models import ProjectMember

_memberships = Prepared(
    lambda user_id, after, limit: rows_after(
        ProjectMember.objects.filter(user_id=user_id).select_related("project"), after, limit
    )
)


class ProjectEndpoint(Endpoint):
    """A route below one project. The actions check again, under the project's lock."""

    needs: ClassVar[Mapping[str, Role]] = {}

    member: ProjectMember

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        role = self.needs.get(self.verb, Role.VIEWER)
        self.member = project_membership(kwargs["project_id"], self.user, role)


class ProjectList(Endpoint):
    takes = {"GET": requests.ListQuery, "POST": serializers.NewProject}
    gives = {"GET": serializers.ProjectPage, "POST": serializers.Project}

    def get(self, request: Request) -> Response:
        query = self.validated()
        members = _memberships(self.user.pk, after_id(query), limit=query["limit"])
        prefetch_related_objects(members, "project__mcp_servers")
        return cursor_page(request, members, query["limit"], _shape, attrgetter("pk"))

    def post(self, request: Request) -> Response:
        return Response(_shape(actions.create_project(self.user, **self.validated())), 201)


class ProjectDetail(ProjectEndpoint):
    needs = {"PATCH": Role.EDITOR, "DELETE": Role.OWNER}
    takes = {"PATCH": serializers.ProjectChange}
    gives = {"GET": serializers.Project, "PATCH": serializers.Project}

    def get(self, request: Request, project_id: str) -> Response:
        return Response(_shape(self.member))

    def patch(self, request: Request, project_id: str) -> Response:
        actions.update_project(project_id, self.user, **self.validated())
        return Response(_shape(project_membership(project_id, self.user)))

    def delete(self, request: Request, project_id: str) -> Response:
        actions.delete_project(project_id, self.user)
        return Response(status=204)


class MemberList(ProjectEndpoint):
    needs = {"POST": Role.OWNER}
    takes = {"GET": requests.ListQuery, "POST": member_requests.NewShare}
    gives = {"GET": responses.MemberPage, "POST": member_requests.Share}
    queries = {"DELETE": member_requests.PersonOrGroup}

    def get(self, request: Request, project_id: str) -> Response:
        members = self.member.project.members.select_related("user")
        return id_page(request, members, self.validated(), project_member_shape)

    def post(self, request: Request, project_id: str) -> Response:
        if "group" in (share := self.validated()):
            return Response(group_shape(set_project_group(project_id, self.user, **share)), 201)
        member = set_project_member(project_id, self.user, **share)
        return Response(project_member_shape(member), 201)

    def delete(self, request: Request, project_id: str) -> Response:
        """For a group, and for the usernames that no path can carry."""
        named = self.validated_query()
        remove = remove_project_group if "group" in named else remove_project_member
        remove(project_id, self.user, **named)
        return Response(status=204)


class GroupList(ProjectEndpoint):
    takes = {"GET": requests.ListQuery}
    gives = {"GET": member_requests.GroupSharePage}

    def get(self, request: Request, project_id: str) -> Response:
        """The groups that the project is shared with. Their people are among its members."""
        return id_page(request, existing(self.member.project.groups.all()), self.validated(), group_shape)


class MemberDetail(ProjectEndpoint):
    def delete(self, request: Request, project_id: str, username: str) -> Response:
        remove_project_member(project_id, self.user, username)
        return Response(status=204)


def _shape(member: ProjectMember) -> Shape:
    project = member.project
    return {
        "id": str(project.id),
        "name": project.name,
        "instructions": project.instructions,
        "instructions_version": version_of(project.instructions),
        "role": member.role,
        "mcp_servers": sorted(server.name for server in project.mcp_servers.all()),
        "created_at": time_shape(project.created_at),
    }
