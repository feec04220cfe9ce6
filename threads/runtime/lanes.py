"""Threads that talk to the database for the event loop.

Each kind of work has a lane of its own, so that a slow read never delays a token or a heartbeat.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connections
from django.db.backends.base.base import BaseDatabaseWrapper

P = ParamSpec("P")
T = TypeVar("T")

PASSING_FAULTS = (OperationalError, InterfaceError)
"""The database is away, or a row is locked: the same work may succeed later."""

PROBE_AFTER_SECONDS = 0.5


class Lane:
    """Each of its threads keeps one connection, and replaces it when the database has dropped it."""

    def __init__(self, name: str, threads: int) -> None:
        self._executor = ThreadPoolExecutor(threads, f"agentsite-{name}", self._adopt_connection)
        self._connections: list[BaseDatabaseWrapper] = []
        self._local = threading.local()

    async def __call__(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._executor, self._run, partial(work, *args, **kwargs))

    async def aclose(self, seconds: float) -> None:
        def close() -> None:
            self._executor.shutdown(cancel_futures=True)
            for connection in self._connections:
                connection.inc_thread_sharing()
                connection.close()

        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.to_thread(close), seconds)

    def _adopt_connection(self) -> None:
        self._local.connection = connections[DEFAULT_DB_ALIAS]
        self._local.good_at = 0.0
        self._connections.append(self._local.connection)

    def _run(self, work: Callable[[], T]) -> T:
        local = self._local
        connection: BaseDatabaseWrapper = local.connection
        doubtful = time.monotonic() - local.good_at > PROBE_AFTER_SECONDS
        if doubtful and connection.connection is not None and not connection.is_usable():
            connection.close()
        local.good_at = 0.0
        result = work()
        local.good_at = time.monotonic()
        return result


class Lanes:
    def __init__(self) -> None:
        self.read = Lane("read", 2)
        self.write = Lane("write", 3)
        self.journal = Lane("journal", 1)
        self.heartbeat = Lane("heartbeat", 1)
        self.upkeep = Lane("upkeep", 1)

    async def aclose(self, seconds: float) -> None:
        await asyncio.gather(*(lane.aclose(seconds) for lane in vars(self).values()))
