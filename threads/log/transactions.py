"""The two kinds of transaction, alike on SQLite and PostgreSQL."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper as SQLite

# SQLite's writers poll for its one lock, with growing sleeps. Those of one process queue here instead.
_sqlite_queue = threading.Lock()
_sqlite_writer = threading.Lock()


@contextmanager
def writing(*, urgent: bool = False) -> Iterator[None]:
    """On SQLite, an `urgent` writer waits only for the one that is writing now."""
    connection = connections[DEFAULT_DB_ALIAS]
    with ExitStack() as held:
        if isinstance(connection, SQLite) and not connection.in_atomic_block:
            if not urgent:
                held.enter_context(_sqlite_queue)
            held.enter_context(_sqlite_writer)
        with transaction.atomic():
            yield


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
    """Move SQLite's log into its file, which waits for the disk. Otherwise a commit does, now and then."""
    connection = connections[DEFAULT_DB_ALIAS]
    if isinstance(connection, SQLite):
        with connection.cursor() as cursor:
            # The log starts over only once it is all moved: a short second pass gets what came meanwhile.
            for _ in range(2):
                cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")
