"""Appends the tokens of many threads in one transaction.

This is the hot path, and the one place that writes SQL by hand: it costs three statements however many
threads stream, and builds no model instance.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from django.db import connection
from django.db.backends.utils import CursorWrapper
from django.utils import timezone

from sessions_core.parts import DeltaKind
from threads.log.frames import Commit, frame
from threads.log.transactions import writing
from threads.models import Thread


class Piece(NamedTuple):
    message_id: str
    part: int
    kind: DeltaKind
    text: str


@dataclass(frozen=True, slots=True)
class Append:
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
    skip_locked = " FOR NO KEY UPDATE SKIP LOCKED" if connection.features.has_select_for_update else ""
    keys = [append.thread_id.replace("-", "") for append in appends]
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    results: list[Commit | Refused] = []
    events, heads = [], []
    with writing(), connection.cursor() as cursor:
        marks = ", ".join(["%s"] * len(keys))
        cursor.execute(
            f"SELECT id, seq, generation, written FROM threads_thread WHERE id IN ({marks}){skip_locked}",
            keys,
        )
        rows = {str(key).replace("-", ""): rest for key, *rest in cursor.fetchall()}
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
                    delta = frame(
                        "message.delta", append.thread_id, seq, id=message_id, part=part, kind=kind, text=text
                    )
                    frames.append(delta)
                    events.append((key, seq, delta.type, delta.text, now))
                heads.append((seq, append.number, key))
            results.append(Commit(append.thread_id, generation, frames))
        if heads:
            _store(cursor, heads, events)
    return results


def _existing(keys: list[str]) -> set[str]:
    """A row that a locking read passed over is either locked or gone. No keys cost no query."""
    return {id.hex for id in Thread.objects.filter(id__in=keys).values_list("id", flat=True)}


def _store(cursor: CursorWrapper, heads: Sequence[Sequence[Any]], events: Sequence[Sequence[Any]]) -> None:
    insert = "INSERT INTO threads_event (thread_id, seq, type, frame, created_at)"
    if connection.vendor == "sqlite":
        cursor.executemany("UPDATE threads_thread SET seq = %s, written = %s WHERE id = %s", heads)
        cursor.executemany(f"{insert} VALUES (%s, %s, %s, %s, %s)", events)
        return
    # Not `executemany`, which is a pipeline here: PostgreSQL doesn't count a client that froze inside one as
    # idle, and would let it keep its locks.
    cursor.execute(
        "UPDATE threads_thread SET seq = head.seq, written = head.written"
        " FROM unnest(%s::bigint[], %s::bigint[], %s::uuid[]) AS head (seq, written, id)"
        " WHERE threads_thread.id = head.id",
        [list(column) for column in zip(*heads, strict=True)],
    )
    if events:
        rows = ", ".join(["(%s, %s, %s, %s, %s)"] * len(events))
        cursor.execute(f"{insert} VALUES {rows}", [value for event in events for value in event])
