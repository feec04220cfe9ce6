"""Lists, a page at a time. A cursor is the last row's sort key, so rows that come or go shift nothing."""

from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import Any, TypeVar
from urllib.parse import urljoin
from uuid import UUID

from django.db.models import BigIntegerField, Model, QuerySet
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from threads.conf import conf
from threads.refusals import Invalid

T = TypeVar("T")
M = TypeVar("M", bound=Model)


def page(
    request: Request, results: Iterable[Mapping[str, object]], parameter: str, onward: str | int | None
) -> Response:
    """`next` is this request again, with `parameter` set to `onward`."""
    here = urljoin(conf.AGENTSITE_URL or request.build_absolute_uri("/"), request.get_full_path())
    following = None if onward is None else replace_query_param(here, parameter, onward)
    return Response({"next": following, "results": list(results)})


def cursor_page(
    request: Request,
    rows: list[T],
    limit: int,
    shape: Callable[[T], Mapping[str, object]],
    cursor: Callable[[T], str | int],
) -> Response:
    """`rows` goes past `limit` if there is another page."""
    onward = cursor(rows[limit - 1]) if len(rows) > limit else None
    return page(request, map(shape, rows[:limit]), "cursor", onward)


def id_page(
    request: Request, rows: QuerySet[M], query: Mapping[str, Any], shape: Callable[[M], Mapping[str, object]]
) -> Response:
    """Rows in the order in which they were made."""
    found = list(rows_after(rows, after_id(query), query["limit"]))
    return cursor_page(request, found, query["limit"], shape, attrgetter("pk"))


def uuid_page(
    request: Request, rows: QuerySet[M], query: Mapping[str, Any], shape: Callable[[M], Mapping[str, object]]
) -> Response:
    """As `id_page`, for rows whose keys come from `new_id`."""
    if "cursor" in query:
        rows = rows.filter(pk__gt=read_cursor(query["cursor"], UUID))
    found = list(rows.order_by("pk")[: query["limit"] + 1])
    return cursor_page(request, found, query["limit"], shape, lambda row: str(row.pk))


def rows_after(rows: QuerySet[M], after: int, limit: int) -> QuerySet[M]:
    return rows.filter(pk__gt=after).order_by("pk")[: limit + 1]


def after_id(query: Mapping[str, Any]) -> int:
    return min(max(read_cursor(query.get("cursor", "0"), int), 0), BigIntegerField.MAX_BIGINT)


def read_cursor(text: str, parse: Callable[[str], T]) -> T:
    try:
        return parse(text)
    except (ValueError, OverflowError):
        raise Invalid(_("That is no cursor of this list."), "cursor") from None
