"""The thread list and one thread, searched. A ranking has no key to go on from, so the cursor is a count."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from rest_framework.request import Request
from rest_framework.response import Response

from threads.api.paging import page, read_cursor
from threads.log.searching import find, find_within
from threads.log.shapes import thread_shape
from threads.log.transactions import reading
from threads.models import Member, Thread
from threads.users import UserId


def search_page(
    request: Request,
    reader: UserId,
    members: QuerySet[Member],
    text: str,
    limit: int,
    cursor: str,
    *,
    few: bool,
) -> Response:
    """`members` are the reader's own: most of them, or a `few` that are quicker listed than sifted out."""
    offset = read_cursor(cursor, _count)
    among = Q(id__in=members.values("thread_id")) if few else Exists(members.filter(thread=OuterRef("id")))
    with reading():
        matches = find(Thread.objects.filter(among), text, limit + 1, offset, reader=None if few else reader)
        found = Member.objects.filter(user_id=reader, thread__in=[match.thread for match in matches])
        shapes = {member.thread_id: thread_shape(member) for member in found.select_related("thread")}
    results = [shapes[match.thread.id] | {"match": match.shape()} for match in matches[:limit]]
    return page(request, results, "cursor", offset + limit if len(matches) > limit else None)


def matches_page(request: Request, thread: Thread, search: str, limit: int, cursor: str = "0") -> Response:
    offset = read_cursor(cursor, _count)
    matches, count = find_within(thread, search, limit, offset)
    following = offset + limit if offset + limit < count else None
    response = page(request, [match.shape() for match in matches], "cursor", following)
    response.data["count"] = count
    return response


def _count(cursor: str) -> int:
    if not cursor.isdecimal():
        raise ValueError(cursor)
    return int(cursor)
