"""Appends the tokens of many threads in one transaction.

This is the hot path, so its SQL is written by hand: it costs three statements however many threads stream,
and builds no model instance.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

import orjson
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.utils import CursorWrapper
from django.utils import timezone

from sessions_core.parts import DeltaKind
from threads.log.events import delta_frame
from threads.log.frames import Commit
from threads.log.transactions import writing
from threads.models import Thread

INSERT = "INSERT INTO threads_event (thread_id, seq, frame, type, created_at)"

Rows = Sequence[Sequence[Any]]


class Piece(NamedTuple):
    message_id: str
    part: int
    kind: DeltaKind
    text: str


class Append(NamedTuple):
    thread_id: str
    generation: int
    number: int
    """Counts this generation's writes from 1. One that is repeated after a lost reply is applied once."""
    pieces: Sequence[Piece]


class Refused(Enum):
    STALE = auto()
    LOCKED = auto()


def append_deltas(appends: Sequence[Append]) -> list[Commit | Refused]:
    """Give one result for each append, in order. A thread that is locked elsewhere is passed over."""
    connection = connections[DEFAULT_DB_ALIAS]
    keys = [append.thread_id.replace("-", "") for append in appends]
    results: list[Commit | Refused] = []
    events, heads = [], []
    with writing(urgent=True), connection.cursor() as cursor:
        statements = _SQLite(cursor) if connection.vendor == "sqlite" else _PostgreSQL(cursor)
        rows = {key: rest for key, *rest in statements.lock(keys)}
        locked = _existing([key for key in keys if key not in rows])
        for key, append in zip(keys, appends, strict=True):
            if key not in rows:
                results.append(Refused.LOCKED if key in locked else Refused.STALE)
                continue
            seq, generation, written = rows[key]
            if generation != append.generation:
                results.append(Refused.STALE)
                continue
            frames = []
            if written < append.number:
                for message_id, part, kind, text in append.pieces:
                    seq += 1
                    delta = delta_frame(append.thread_id, seq, message_id, part, kind, text)
                    frames.append(delta)
                    events.append((key, seq, delta.text))
                heads.append((key, seq, append.number))
            results.append(Commit(append.thread_id, generation, frames))
        if heads:
            statements.advance(heads)
        if events:
            statements.insert(events, connection.ops.adapt_datetimefield_value(timezone.now()))
    return results


def _existing(keys: list[str]) -> set[str]:
    """A row that a locking read passed over is either locked or gone."""
    if not keys:
        return set()
    return {id.hex for id in Thread.objects.filter(id__in=keys).values_list("id", flat=True)}


@dataclass(frozen=True, slots=True)
class _SQLite:
    """Rows travel as one JSON value, since the driver gives up the GIL, and queues for it, at every row."""

    cursor: CursorWrapper

    def lock(self, keys: list[str]) -> Rows:
        self.cursor.execute(
            "SELECT json_group_array(json_array(id, seq, generation, written)) FROM threads_thread"
            " WHERE id IN (SELECT value FROM json_each(%s))",
            [_json(keys)],
        )
        rows: Rows = orjson.loads(self.cursor.fetchall()[0][0])
        return rows

    def advance(self, heads: Rows) -> None:
        self.cursor.execute(
            "UPDATE threads_thread"
            " SET seq = json_extract(value, '$[1]'), written = json_extract(value, '$[2]')"
            " FROM json_each(%s) WHERE threads_thread.id = json_extract(value, '$[0]')",
            [_json(heads)],
        )

    def insert(self, events: Rows, now: Any) -> None:
        self.cursor.execute(
            f"{INSERT} SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'),"
            " json_extract(value, '$[2]'), 'message.delta', %s FROM json_each(%s)",
            [now, _json(events)],
        )


@dataclass(frozen=True, slots=True)
class _PostgreSQL:
    """No `executemany`, which is a pipeline here: a client that froze inside one would keep its locks."""

    cursor: CursorWrapper

    def lock(self, keys: list[str]) -> Rows:
        self.cursor.execute(
            "SELECT id, seq, generation, written FROM threads_thread WHERE id = ANY(%s::uuid[])"
            " FOR NO KEY UPDATE SKIP LOCKED",
            [keys],
        )
        return [(id.hex, *rest) for id, *rest in self.cursor.fetchall()]

    def advance(self, heads: Rows) -> None:
        self.cursor.execute(
            "UPDATE threads_thread SET seq = head.seq, written = head.written"
            " FROM unnest(%s::uuid[], %s::bigint[], %s::bigint[]) AS head (id, seq, written)"
            " WHERE threads_thread.id = head.id",
            [list(column) for column in zip(*heads, strict=True)],
        )

    def insert(self, events: Rows, now: Any) -> None:
        self.cursor.execute(
            f"{INSERT} SELECT (event->>0)::uuid, (event->>1)::bigint, event->>2, 'message.delta', %s"
            " FROM json_array_elements(%s::json) AS event",
            [now, _json(events)],
        )


def _json(rows: Sequence[object]) -> str:
    return orjson.dumps(rows).decode()
