from datetime import UTC, datetime

from django.db.models import Q
from rest_framework.request import Request
from rest_framework.response import Response

from threads import times
from threads.actions.trash import delete_for_good
from threads.api import requests, responses
from threads.api.endpoints import Endpoint
from threads.api.paging import cursor_page, read_cursor
from threads.log.shapes import Shape, thread_shape, time_shape
from threads.models import Member, Role, Thread


class TrashList(Endpoint):
    takes = {"GET": requests.ListQuery}
    gives = {"GET": responses.TrashPage}

    def get(self, request: Request) -> Response:
        """The deleted threads that you own and can still restore, latest first."""
        query = self.validated()
        owned = Member.objects.filter(user_id=self.user.pk, role=Role.OWNER)
        members = owned.filter(thread__in=Thread.objects.trashed()).order_by("-thread__trashed_at", "id")
        if "cursor" in query:
            members = members.filter(read_cursor(query["cursor"], _past))
        limit = query["limit"]
        return cursor_page(
            request, list(members.select_related("thread")[: limit + 1]), limit, _shape, _cursor
        )


class TrashDetail(Endpoint):
    def delete(self, request: Request, thread_id: str) -> Response:
        """Deletes a thread in the trash for good. It takes an owner."""
        delete_for_good(thread_id, self.user)
        return Response(status=204)


def _shape(member: Member) -> Shape:
    return {
        **thread_shape(member),
        "trashed_at": time_shape(member.thread.trashed_at),
        "kept_until": time_shape(member.thread.deleted_at),
    }


def _cursor(member: Member) -> str:
    return f"{time_shape(member.thread.trashed_at)}_{member.id}"


def _past(cursor: str) -> Q:
    time, number = cursor.split("_")
    moment = times.as_stored(datetime.fromisoformat(time).astimezone(UTC))
    return Q(thread__trashed_at__lt=moment) | Q(thread__trashed_at=moment, id__gt=int(number))
