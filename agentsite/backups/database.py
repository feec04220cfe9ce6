"""Copies a SQLite database out of, and into, a file that a server has open."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from agentsite.backups.archive import BackupError, sync

LOCK_SECONDS = 20
HEADROOM = 1_000_000
"""More events than a thread can gain while a restore waits for the lock."""


def connect(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None))


def copy(source: Path, target: Path) -> None:
    """One moment of `source`. Its writers go on meanwhile."""
    with connect(source) as original, connect(target) as duplicate:
        original.backup(duplicate)


def is_sound(path: Path) -> bool:
    try:
        with connect(path) as database:
            return database.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    except sqlite3.OperationalError:  # Locked or unreadable, which says nothing of its content.
        raise
    except sqlite3.DatabaseError:
        return False


def migrations(path: Path) -> set[tuple[str, str]]:
    with connect(path) as database:
        if not _has_table(database, "django_migrations"):
            return set()
        return set(database.execute("SELECT app, name FROM django_migrations"))


def outnumber(restored: Path, live: Path) -> None:
    """Moves the restored counters past every number that a viewer or a runner may hold.

    A cursor is then too old to replay, so its feed gets a snapshot; a running turn's generation is stale,
    so it writes nothing. The clock covers numbers from a database that has been lost.
    """
    highest = "SELECT coalesce(max(max(seq, generation)), 0) FROM threads_thread"
    with connect(restored) as new, connect(live) as old:
        numbers = [time.time_ns() // 1_000_000, *new.execute(highest).fetchone()]
        if _has_table(old, "threads_thread"):
            numbers += old.execute(highest).fetchone()
            # An id that signed somebody in must never come to mean somebody else.
            ids = dict(new.execute("SELECT name, seq FROM sqlite_sequence"))
            for table, last in old.execute("SELECT name, seq FROM sqlite_sequence"):
                ids[table] = max(last, ids.get(table, 0))
            new.execute("DELETE FROM sqlite_sequence")
            new.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", ids.items())
        new.execute(
            "UPDATE threads_thread SET seq = :start, generation = :start, written = 0",
            {"start": max(numbers) + HEADROOM},
        )


def replace(live: Path, restored: Path, kept: Path) -> None:
    """Overwrites `live` in one transaction, and copies its very last state to `kept`."""

    def keep(status: int, remaining: int, total: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise BackupError(f"Another program keeps {live} locked. Nothing was restored.")
        # After the first page the write lock is held, while readers still see the old content.
        if not kept.exists():
            copy(live, kept)
            sync(kept)

    with connect(restored) as source, connect(live) as target:
        target.execute("PRAGMA journal_mode=WAL")
        source.backup(target, pages=1, progress=keep)


def _has_table(database: sqlite3.Connection, name: str) -> bool:
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchall())
