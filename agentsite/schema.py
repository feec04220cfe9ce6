"""Migrates on start, one process at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

ADVISORY_LOCK = int.from_bytes(b"agentsit")
AROUND_MIGRATIONS = {
    "postgresql": (
        "SET lock_timeout = 0; SET idle_in_transaction_session_timeout = 0",
        "RESET lock_timeout; RESET idle_in_transaction_session_timeout",
    ),
    "sqlite": ("PRAGMA temp_store=FILE", "PRAGMA temp_store=MEMORY"),
}
"""A migration takes the time that it needs, and may sort more than fits in memory."""


def bring_up_to_date() -> None:
    try:
        with _alone():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                _migrate()
    except DatabaseError as error:
        where = connection.settings_dict["NAME"] if connection.vendor == "sqlite" else "DATABASE_URL"
        raise CommandError(f"Can't use the database at {where}: {' '.join(str(error).split())}") from error


@contextmanager
def _alone() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.AGENTSITE_DATA_DIR / "migrate.lock"):
            yield
        return
    # Not from the pool, which wouldn't say why it can't connect. Closing it frees the lock.
    postgresql: Any = connection
    with (
        connection.wrap_database_errors,
        postgresql.Database.connect(**connection.get_connection_params(), autocommit=True) as holder,
    ):
        holder.execute("SET lock_timeout = 0")
        holder.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        yield


def _migrate() -> None:
    before, after = AROUND_MIGRATIONS[connection.vendor]
    with connection.cursor() as cursor:
        cursor.execute(before)
    call_command("migrate", interactive=False, verbosity=0)
    with connection.cursor() as cursor:
        cursor.execute(after)
