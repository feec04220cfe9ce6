from operator import attrgetter

from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions.members import remove_member, set_member
from threads.api import requests, responses
from threads.api.endpoints import ThreadEndpoint
from threads.api.paging import cursor_page, read_cursor
from threads.log.shapes import member_shape
from threads.models import Role
from threads.refusals import Invalid


class MemberList(ThreadEndpoint):
    needs = {"POST": Role.OWNER}
    takes = {"GET": requests.ListQuery, "POST": requests.NewMember}
    gives = {"GET": responses.MemberPage, "POST": responses.Member}

    def get(self, request: Request, thread_id: str) -> Response:
        query = self.validated()
        members = self.member.thread.members.select_related("user").order_by("id")
        members = members.filter(id__gt=read_cursor(query.get("cursor", "0"), int))
        limit = query["limit"]
        return cursor_page(request, list(members[: limit + 1]), limit, member_shape, attrgetter("id"))

    def post(self, request: Request, thread_id: str) -> Response:
        return Response(member_shape(set_member(thread_id, self.user, **self.validated())), 201)

    def delete(self, request: Request, thread_id: str) -> Response:
        """For the usernames that no path can carry: clients resolve `.` and `..` away."""
        if not (username := request.query_params.get("username")):
            raise Invalid(_("Name the member to remove."), "username")
        remove_member(thread_id, self.user, username)
        return Response(status=204)


class MemberDetail(ThreadEndpoint):
    def delete(self, request: Request, thread_id: str, username: str) -> Response:
        remove_member(thread_id, self.user, username)
        return Response(status=204)
