"""Asks the database's full-text index: the one part of a search that differs between the two databases."""

import heapq
from collections.abc import Collection, Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple, cast
from uuid import UUID

from django.db import connection
from django.db.models import Case, Exists, F, Max, OuterRef, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Concat, StrIndex
from django.db.models.lookups import GreaterThan

from threads.models import Member, SearchEntry, Thread
from threads.search.terms import Field, term
from threads.search.words import Query
from threads.users import UserId, number_of

BATCH = 500
"""How many entries are read at first. Each further read takes `GROWTH` times as many."""
GROWTH = 4
SHELVES_AT_ONCE = 50
ERA_BITS = 13
"""PostgreSQL's index holds each entry's era, `id >> 13`, beside its words."""
ERAS_AT_ONCE = 128
FEW_ENTRIES = 3_000
"""Threads with no more entries than this are read, since the index would list all others' matches too."""

_KEPT = "(e.message_id IS NOT NULL OR e.source = e.thread_id)"
_kept = Q(message__isnull=False) | Q(source=F("thread_id"))
"""Not a discarded piece."""

# CROSS JOIN makes SQLite walk the index from its latest row, and stop at the limit.
_SQLITE = f"""
    SELECT e.id, e.thread_id
    FROM threads_search CROSS JOIN threads_searchentry e ON e.id = threads_search.rowid
    WHERE threads_search MATCH %s AND threads_search.rowid < %s AND {_KEPT} AND {{within}}
    ORDER BY threads_search.rowid DESC LIMIT %s
"""
# MATERIALIZED keeps a limit or an order from tempting PostgreSQL into walking the table.
_POSTGRESQL = f"""
    WITH e AS MATERIALIZED (
        SELECT id, thread_id, shelf FROM threads_searchentry e
        WHERE threads_search_vector(terms) @@ %s::tsquery AND {_KEPT} AND {{eras}}
    )
    SELECT id, thread_id::text FROM e WHERE id < %s AND {{within}} LIMIT %s
"""
# One step into an index for each shelf, where DISTINCT would visit every title.
_SHELVES = """
    WITH RECURSIVE shelves (number) AS (
        SELECT min(shelf) FROM threads_searchentry WHERE source = thread_id
        UNION ALL
        SELECT (SELECT min(shelf) FROM threads_searchentry WHERE source = thread_id AND shelf > number)
        FROM shelves WHERE number IS NOT NULL
    )
    SELECT number FROM shelves WHERE number IS NOT NULL
"""
_NO_BOUND = 2**63 - 1


class Hit(NamedTuple):
    entry_id: int
    thread: str
    """Its id as the database spells it. Most hits are only counted, and never need it parsed."""


class Scope:
    """The part of the index that holds some threads. It may hold others of the same reader's too.

    With a `reader`, who must be a member of them all, the threads on their own shelf are never listed.
    """

    def __init__(self, threads: QuerySet[Thread] | None, reader: UserId | None = None) -> None:
        """With None for `threads`, the whole index."""
        self._few: list[int] | None = None
        self._within, self._parameters = "TRUE", list[Any]()
        if threads is None:
            self._shelves = _all_shelves()
            return
        own, elsewhere = None, cast("QuerySet[Any, Any]", threads.order_by().values("id"))
        if reader is None:
            entries = SearchEntry.objects.filter(thread__in=elsewhere).values_list("id", flat=True)
            if len(entry_ids := list(entries[: FEW_ENTRIES + 1])) <= FEW_ENTRIES:
                self._few = entry_ids
                return
        else:
            own = number_of(reader)
            elsewhere = Member.objects.filter(user_id=reader, began=False).values("thread_id")
        titles = SearchEntry.objects.filter(source__in=elsewhere)
        shelves = set(titles.values_list("shelf", flat=True).distinct())
        self._shelves = sorted(shelves if own is None else shelves | {own})
        if shelves - {own}:
            ids, parameters = elsewhere.query.sql_with_params()
            self._within = f"(e.shelf = %s OR e.thread_id IN ({ids}))"
            self._parameters = [-1 if own is None else own, *parameters]

    def look_up(self, query: Query, *fields: Field) -> Iterator[Hit]:
        """The entries that hold every word, latest first. They are read only as they are asked for."""
        if self._few is not None:
            yield from _read_entries(self._few, query, fields)
            return
        read = self._read_sqlite if connection.vendor == "sqlite" else self._read_postgresql
        groups = [
            self._shelves[n : n + SHELVES_AT_ONCE] for n in range(0, len(self._shelves), SHELVES_AT_ONCE)
        ]
        yield from heapq.merge(*(read(_expression(group, fields, query)) for group in groups), reverse=True)

    def _read_sqlite(self, expression: str) -> Iterator[Hit]:
        before, limit = _NO_BOUND, BATCH
        while True:
            hits = _hits(_SQLITE.format(within=self._within), expression, before, *self._parameters, limit)
            yield from hits
            if len(hits) < limit:
                return
            before, limit = hits[-1].entry_id, limit * GROWTH

    def _read_postgresql(self, expression: str) -> Iterator[Hit]:
        """A GIN index has no order. Where it holds many hits, they are read by era, the latest first."""

        def read(before: int = _NO_BOUND, eras: range | None = None, limit: int | None = None) -> list[Hit]:
            among = f"ARRAY[id >> {ERA_BITS}] && ARRAY{list(eras)}::bigint[]" if eras else "TRUE"
            sql = _POSTGRESQL.format(eras=among, within=self._within)
            return sorted(_hits(sql, expression, before, *self._parameters, limit), reverse=True)

        if len(hits := read(limit=BATCH * GROWTH)) < BATCH * GROWTH:
            yield from hits
            return
        end, span = (SearchEntry.objects.aggregate(last=Max("id"))["last"] >> ERA_BITS) + 1, 2
        while end > span and span <= ERAS_AT_ONCE:
            yield from read(eras=range(end - span, end))
            end, span = end - span, span * GROWTH
        yield from read(before=end << ERA_BITS)


def threads_holding(thread_ids: Collection[UUID], word: Query) -> set[UUID]:
    """Those that have this one word anywhere, by reading their entries."""
    entries = SearchEntry.objects.filter(_kept, _holds(word), thread=OuterRef("id"))
    return set(Thread.objects.filter(Exists(entries), id__in=thread_ids).values_list("id", flat=True))


def hits_holding(hits: Sequence[Hit], word: Query) -> list[Hit]:
    """Those that have this one word too, by reading their entries."""
    entries = SearchEntry.objects.filter(_holds(word), id__in=[hit.entry_id for hit in hits])
    ids = set(entries.values_list("id", flat=True))
    return [hit for hit in hits if hit.entry_id in ids]


def messages_holding(thread: Thread, words: Sequence[Query]) -> dict[UUID, set[Query]]:
    """Which of these words each of a thread's messages holds, the latest first, by reading their entries."""
    tests = [_holds(word) for word in words]
    entries = SearchEntry.objects.filter(Q(*tests, _connector=Q.OR), thread=thread, message__isnull=False)
    held: dict[UUID, set[Query]] = {}
    for message_id, *found in entries.order_by("-message__created_at", "-id").values_list("message", *tests):
        held.setdefault(message_id, set()).update(compress(words, found))
    return held


def _all_shelves() -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(_SHELVES)
        return [shelf for (shelf,) in cursor.fetchall()]


def _read_entries(ids: Sequence[int], query: Query, fields: Sequence[Field]) -> list[Hit]:
    entries = SearchEntry.objects.filter(_kept, *map(_holds, query.each()), id__in=ids)
    if len(fields) == 1:
        # `message=None` would let SQLite start from that index, and visit every title.
        entries = entries.exclude(message__isnull=fields[0] == Field.MESSAGE)
    return [Hit(id, str(thread)) for id, thread in entries.order_by("-id").values_list("id", "thread")]


def _holds(word: Query) -> GreaterThan:
    def ending(field: Field) -> Value:
        return Value(term("", field, word.words[0]) + ("" if word.prefix else " "))

    in_its_field = Case(When(message=None, then=ending(Field.TITLE)), default=ending(Field.MESSAGE))
    wanted = Concat(Value(" "), "shelf", in_its_field, output_field=TextField())
    return GreaterThan(StrIndex(Concat(Value(" "), "terms", Value(" "), output_field=TextField()), wanted), 0)


def _hits(sql: str, *parameters: Any) -> list[Hit]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(map(Hit._make, cursor.fetchall()))


def _expression(shelves: Sequence[int], fields: Sequence[Field], query: Query) -> str:
    quote, star, both, either = ('"', "*", " AND ", " OR ")
    if connection.vendor != "sqlite":
        quote, star, both, either = ("'", ":*", " & ", " | ")

    def operand(shelf: int, field: Field, word: str) -> str:
        return f"{quote}{term(shelf, field, word)}{quote}{star if word == query.prefix else ''}"

    return either.join(
        f"({both.join(operand(shelf, field, word) for word in query.words)})"
        for shelf in shelves
        for field in fields
    )
