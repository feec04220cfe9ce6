from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions.groups import existing, group_shape
from threads.actions.members import remove_group, remove_member, set_group, set_member
from threads.api import member_requests, requests, responses
from threads.api.endpoints import ThreadEndpoint
from threads.api.paging import id_page
from threads.log.shapes import member_shape
from threads.models import Role


class MemberList(ThreadEndpoint):
    needs = {"POST": Role.OWNER}
    takes = {"GET": requests.ListQuery, "POST": member_requests.NewShare}
    gives = {"GET": responses.MemberPage, "POST": member_requests.Share}
    queries = {"DELETE": member_requests.PersonOrGroup}

    def get(self, request: Request, thread_id: str) -> Response:
        members = self.member.thread.members.select_related("user")
        return id_page(request, members, self.validated(), member_shape)

    def post(self, request: Request, thread_id: str) -> Response:
        if "group" in (share := self.validated()):
            return Response(group_shape(set_group(thread_id, self.user, **share)), 201)
        return Response(member_shape(set_member(thread_id, self.user, **share)), 201)

    def delete(self, request: Request, thread_id: str) -> Response:
        """For a group, and for the usernames that no path can carry: clients resolve `.` and `..` away."""
        named = self.validated_query()
        (remove_group if "group" in named else remove_member)(thread_id, self.user, **named)
        return Response(status=204)


class GroupList(ThreadEndpoint):
    takes = {"GET": requests.ListQuery}
    gives = {"GET": member_requests.GroupSharePage}

    def get(self, request: Request, thread_id: str) -> Response:
        """The groups that the thread is shared with. Their people are among its members."""
        return id_page(request, existing(self.member.thread.groups.all()), self.validated(), group_shape)


class MemberDetail(ThreadEndpoint):
    def delete(self, request: Request, thread_id: str, username: str) -> Response:
        remove_member(thread_id, self.user, username)
        return Response(status=204)
