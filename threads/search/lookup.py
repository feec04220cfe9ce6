"""Asks the database's full-text index: the one part of a search that differs between the two databases."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet

from threads.models import SearchEntry, Thread
from threads.search.terms import Field, term
from threads.search.words import Query

WINDOW = 2_000
"""How many entries one lookup considers, latest first."""
SHELVES_AT_ONCE = 50

# CROSS JOIN makes SQLite walk the index from its latest row, and stop at the limit.
_SQLITE = """
    SELECT e.id, e.thread_id
    FROM threads_search CROSS JOIN threads_searchentry e ON e.id = threads_search.rowid
    WHERE threads_search MATCH %s AND +e.thread_id IN ({threads}) ORDER BY threads_search.rowid DESC LIMIT %s
"""
# MATERIALIZED keeps the limit from tempting PostgreSQL into walking the table backwards.
_POSTGRESQL = """
    WITH e AS MATERIALIZED (
        SELECT id, thread_id FROM threads_searchentry WHERE threads_search_vector(terms) @@ %s::tsquery
    )
    SELECT id, thread_id FROM e WHERE thread_id IN ({threads}) ORDER BY id DESC LIMIT %s
"""


class Hits(NamedTuple):
    """A thread's entries that match."""

    number: int
    latest: int


class Scope:
    """The part of the index that holds some threads."""

    def __init__(self, threads: QuerySet[Thread]) -> None:
        self._ids = threads.order_by().values("id")
        titles = SearchEntry.objects.filter(source__in=self._ids)
        self._shelves = list(titles.values_list("shelf", flat=True).distinct())

    def look_up(self, field: Field, query: Query) -> dict[UUID, Hits]:
        """The threads with an entry that holds every word."""
        found: dict[UUID, Hits] = {}
        for start in range(0, len(self._shelves), SHELVES_AT_ONCE):
            threads, parameters = self._ids.query.sql_with_params()
            entries = (_SQLITE if connection.vendor == "sqlite" else _POSTGRESQL).format(threads=threads)
            expression = _expression(self._shelves[start : start + SHELVES_AT_ONCE], field, query)
            with connection.cursor() as cursor:
                cursor.execute(
                    f"SELECT thread_id, count(*), max(id) FROM ({entries}) hits GROUP BY thread_id",
                    [expression, *parameters, WINDOW],
                )
                found |= {UUID(str(id)): Hits(number, latest) for id, number, latest in cursor.fetchall()}
        return found


def _expression(shelves: Sequence[int], field: Field, query: Query) -> str:
    quote, star, both, either = ('"', "*", " AND ", " OR ")
    if connection.vendor != "sqlite":
        quote, star, both, either = ("'", ":*", " & ", " | ")

    def operand(shelf: int, word: str) -> str:
        return f"{quote}{term(shelf, field, word)}{quote}{star if word == query.prefix else ''}"

    return either.join(f"({both.join(operand(shelf, word) for word in query.words)})" for shelf in shelves)
