from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions.members import remove_member, set_member
from threads.api import requests, responses
from threads.api.endpoints import ThreadEndpoint
from threads.api.paging import id_page
from threads.log.shapes import member_shape
from threads.models import Role


class MemberList(ThreadEndpoint):
    needs = {"POST": Role.OWNER}
    takes = {"GET": requests.ListQuery, "POST": requests.NewMember}
    gives = {"GET": responses.MemberPage, "POST": responses.Member}
    queries = {"DELETE": requests.Removal}

    def get(self, request: Request, thread_id: str) -> Response:
        members = self.member.thread.members.select_related("user")
        return id_page(request, members, self.validated(), member_shape)

    def post(self, request: Request, thread_id: str) -> Response:
        return Response(member_shape(set_member(thread_id, self.user, **self.validated())), 201)

    def delete(self, request: Request, thread_id: str) -> Response:
        """For the usernames that no path can carry: clients resolve `.` and `..` away."""
        username = self.validated_query()["username"]
        remove_member(thread_id, self.user, username)
        return Response(status=204)


class MemberDetail(ThreadEndpoint):
    def delete(self, request: Request, thread_id: str, username: str) -> Response:
        remove_member(thread_id, self.user, username)
        return Response(status=204)
