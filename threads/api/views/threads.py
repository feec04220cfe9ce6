from datetime import UTC, datetime

from django.db.models import Q
from rest_framework.request import Request
from rest_framework.response import Response

from threads import times
from threads.actions.access import membership
from threads.actions.marks import Marks, set_marks
from threads.actions.threads import create_thread, delete_thread, update_thread
from threads.actions.trash import restore_thread
from threads.api import requests, responses
from threads.api.endpoints import Endpoint, ThreadEndpoint
from threads.api.paging import cursor_page, read_cursor
from threads.api.searching import search_page
from threads.log.shapes import thread_shape, time_shape
from threads.models import Member, Role
from threads.models.member import MemberQuerySet
from threads.models.prepared import Prepared
from threads.users import UserId


def _listed(user_id: UserId, **marks: bool) -> MemberQuerySet:
    return Member.objects.listed_for(user_id).filter(**marks).order_by("-active_at", "id")


_first_page = Prepared(lambda user_id, limit, **marks: _listed(user_id, **marks)[: limit + 1])


class ThreadList(Endpoint):
    takes = {"GET": requests.ThreadQuery, "POST": requests.NewThread}
    gives = {"GET": responses.ThreadPage, "POST": responses.Thread}

    def get(self, request: Request) -> Response:
        query = self.validated()
        marks = {mark: query[mark] for mark in Marks.__annotations__ if query[mark] is not None}
        limit = query["limit"]
        if not ("project" in query or "cursor" in query or query["search"]):
            return cursor_page(
                request, _first_page(self.user.pk, limit=limit, **marks), limit, thread_shape, _cursor
            )
        members = _listed(self.user.pk, **marks)
        if "project" in query:
            members = members.filter(thread__project_id=query["project"])
        if query["search"].strip():
            cursor = query.get("cursor", "0")
            few = "project" in query or any(marks.values())
            return search_page(request, self.user.pk, members, query["search"], limit, cursor, few=few)
        if "cursor" in query:
            members = members.filter(read_cursor(query["cursor"], _past))
        return cursor_page(request, list(members[: limit + 1]), limit, thread_shape, _cursor)

    def post(self, request: Request) -> Response:
        fields = self.validated()
        member = create_thread(
            self.user, fields["title"] or "", fields["agent"], fields["project"], fields["model"]
        )
        return Response(thread_shape(member), 201)


class ThreadDetail(ThreadEndpoint):
    needs = {"PATCH": Role.EDITOR, "DELETE": Role.OWNER}
    takes = {"PATCH": requests.ThreadChange}
    gives = {"GET": responses.Thread, "PATCH": responses.Thread}

    def get(self, request: Request, thread_id: str) -> Response:
        return Response(thread_shape(self.member))

    def patch(self, request: Request, thread_id: str) -> Response:
        update_thread(thread_id, self.user, **self.validated())
        return Response(thread_shape(membership(thread_id, self.user)))

    def delete(self, request: Request, thread_id: str) -> Response:
        delete_thread(thread_id, self.user)
        return Response(status=204)


class ThreadMarks(ThreadEndpoint):
    takes = {"PATCH": requests.Marks}
    gives = {"PATCH": responses.Thread}

    def patch(self, request: Request, thread_id: str) -> Response:
        return Response(thread_shape(set_marks(thread_id, self.user, **self.validated())))


class Restore(Endpoint):
    """No `ThreadEndpoint`, to which a deleted thread doesn't exist."""

    gives = {"POST": responses.Thread}

    def post(self, request: Request, thread_id: str) -> Response:
        return Response(thread_shape(restore_thread(thread_id, self.user)))


def _cursor(member: Member) -> str:
    return f"{time_shape(member.active_at)}_{member.id}"


def _past(cursor: str) -> Q:
    time, number = cursor.split("_")
    moment = times.as_stored(datetime.fromisoformat(time).astimezone(UTC))
    return Q(active_at__lte=moment) & ~Q(active_at=moment, id__lte=int(number))
