"""The two kinds of transaction, alike on SQLite and PostgreSQL."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, OperationalError, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper as SQLite

from sessions_core.seats import asker
from threads import disk
from threads.log.writer_lock import Guest, WriterLock

_sqlite_writer = WriterLock()
_guest = ContextVar[Guest | None]("guest", default=None)


@contextmanager
def as_guest() -> Iterator[None]:
    """For long work in a process beside the server's, whose writers must get their turns in between."""
    token = _guest.set(Guest())
    try:
        yield
    finally:
        _guest.reset(token)


@contextmanager
def writing(*, urgent: bool = False) -> Iterator[None]:
    """On SQLite, people write in turn, and an `urgent` writer or a Stop goes first."""
    connection = connections[DEFAULT_DB_ALIAS]
    with ExitStack() as held:
        if isinstance(connection, SQLite) and not connection.in_atomic_block:
            person, stops = asker.get()
            held.enter_context(_sqlite_writer.held(person, urgent=urgent or stops))
            if guest := _guest.get():
                held.enter_context(guest.turn())
        try:
            with transaction.atomic():
                yield
        except OperationalError as fault:
            disk.note(fault)
            raise


@contextmanager
def reading() -> Iterator[None]:
    """Every query inside sees the same moment, and none holds up a writer."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.in_atomic_block:
        yield
    elif isinstance(connection, SQLite):
        connection.ensure_connection()
        mode, connection.transaction_mode = connection.transaction_mode, "DEFERRED"  # type: ignore[attr-defined]
        try:
            with transaction.atomic():
                yield
        finally:
            connection.transaction_mode = mode  # type: ignore[attr-defined]
    else:
        with transaction.atomic():
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


def checkpoint() -> None:
    """Move SQLite's log into its file, a little at a time. Left to a commit, that stalls every stream.

    No writer may run beside it: before SQLite 3.51.3, one that starts the log over just then can corrupt it.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    if not isinstance(connection, SQLite):
        return
    # Most of the wait for the disk, before anyone waits for us. SQLite keeps no lock on this file.
    with suppress(FileNotFoundError), Path(f"{connection.settings_dict['NAME']}-wal").open("rb") as log:
        os.fsync(log.fileno())
    with _sqlite_writer.held(None), connection.cursor() as cursor:
        (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        # FULL keeps other processes' writers out too, but would wait for every reader.
        cursor.execute("PRAGMA busy_timeout = 0")
        try:
            cursor.execute("PRAGMA wal_checkpoint(FULL)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {patience}")
