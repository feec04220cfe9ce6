"""Threads that talk to the database for the event loop.

Each kind of work has a lane of its own, so that a slow read never delays a token or a heartbeat.
"""

import asyncio
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from functools import partial
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from sessions_core.leases import Closed
from sessions_core.seats import Asker, Line, Seats, asker
from threads.runtime.right_of_way import RightOfWay

P = ParamSpec("P")
T = TypeVar("T")

PASSING_FAULTS = (OperationalError, InterfaceError)
"""The database is away, or a row is locked: the same work may succeed later."""

PROBE_AFTER_SECONDS = 0.5
LOCK_WAIT_MILLISECONDS = 50
LOCK_PATIENCE_SECONDS = 8.0
"""Longer than PostgreSQL lets a frozen process keep its locks."""
LOCK_NOT_AVAILABLE = "55P03"
GIVE_WAY_SECONDS = 0.02
IDLE_TURN_SECONDS = 0.0002


class Lane:
    """Each of its threads keeps one connection, and replaces it when the database has dropped it.

    People are served in turn. A thread takes its next work itself, without waiting for the loop.
    `set_up` has, by the database's vendor, a statement that each new connection runs first.
    """

    def __init__(self, name: str, threads: int, set_up: Mapping[str, str] | None = None) -> None:
        self._set_up = set_up or {}
        self._executor = ThreadPoolExecutor(threads, f"agentsite-{name}", self._adopt_connection)
        self._connections: list[BaseDatabaseWrapper] = []
        self._local = threading.local()
        self._line = Line[tuple[Asker, Callable[[], Any], Future[Any]]]()
        self._guard = threading.Lock()
        self._is_closed = False

    async def __call__(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.wrap_future(self.submit(partial(work, *args, **kwargs)))

    def submit(self, work: Callable[[], T]) -> Future[T]:
        who, outcome = asker.get(), Future[T]()
        with self._guard:
            if self._is_closed:
                raise Closed
            self._executor.submit(self._serve_next)
            self._line.add((who, work, outcome), who.person, urgent=who.urgent)
        return outcome

    async def aclose(self, seconds: float) -> None:
        with self._guard:
            self._is_closed = True

        def close() -> None:
            self._executor.shutdown(cancel_futures=True)
            while self._line:
                self._line.pop()[2].cancel()
            for connection in self._connections:
                connection.inc_thread_sharing()
                _discard(connection)

        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.to_thread(close), seconds)

    def _adopt_connection(self) -> None:
        self._local.connection = connections[DEFAULT_DB_ALIAS]
        self._local.good_at = 0.0
        self._local.set_up = None
        self._connections.append(self._local.connection)

    def _serve_next(self) -> None:
        with self._guard:
            who, work, outcome = self._line.pop()
        if outcome.set_running_or_notify_cancel():
            asker.set(who)
            try:
                outcome.set_result(self._run(work))
            except BaseException as error:
                outcome.set_exception(error)

    def _run(self, work: Callable[[], T]) -> T:
        local = self._local
        connection: BaseDatabaseWrapper = local.connection
        doubtful = time.monotonic() - local.good_at > PROBE_AFTER_SECONDS
        if doubtful and connection.connection is not None and not connection.is_usable():
            _discard(connection)
            if pool := getattr(connection, "pool", None):
                # Its idle connections broke too, and a borrower would pause after each one that it tried.
                pool.check()
        local.good_at = 0.0
        if statement := self._set_up.get(connection.vendor):
            connection.ensure_connection()
            if local.set_up is not connection.connection:
                with connection.cursor() as cursor:
                    cursor.execute(statement)
                local.set_up = connection.connection
        result = work()
        local.good_at = time.monotonic()
        return result


class WriteLane:
    """A lane on which work that meets a locked row steps aside and comes again, so that others pass it.

    The work is repeated whole, which is safe for one transaction.

    SQLite has one writer anyway, so there the loop hands over one piece of work at a time. In between it has
    the GIL to itself, and a burst of prompts can't starve the answers that are streaming. A Stop has
    a seat of its own, and waits for none of that.
    """

    def __init__(self, name: str, threads: int) -> None:
        self._lane = Lane(name, threads + 1, {"postgresql": f"SET lock_timeout = {LOCK_WAIT_MILLISECONDS}"})
        self._one_repeat = asyncio.Lock()
        self._seats = Seats(1 if connections[DEFAULT_DB_ALIAS].vendor == "sqlite" else threads)
        self._stop_seat = Seats(1)
        self._right_of_way = RightOfWay()

    async def __call__(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        give_up, pause = time.monotonic() + LOCK_PATIENCE_SECONDS, 0.005
        turn: AbstractAsyncContextManager[None] = nullcontext()
        while True:
            try:
                async with turn:
                    return await self._attempt(partial(work, *args, **kwargs))
            except OperationalError as fault:
                locked = getattr(fault.__cause__, "sqlstate", None) == LOCK_NOT_AVAILABLE
                if not locked or time.monotonic() > give_up:
                    raise
            turn = self._one_repeat
            await asyncio.sleep(pause := min(pause * 2, 0.25))

    async def aclose(self, seconds: float) -> None:
        await self._lane.aclose(seconds)

    async def _attempt(self, work: Callable[[], T]) -> T:
        person, urgent = asker.get()
        if not urgent:
            async with self._seats.taken(person):
                await _loop_has_caught_up()
                return await self._lane(work)
        async with self._stop_seat.taken(person):
            outcome, done = self._lane.submit(work), threading.Event()
            outcome.add_done_callback(lambda _outcome: done.set())
            self._right_of_way.give(done)
            return await asyncio.wrap_future(outcome)


async def _loop_has_caught_up() -> None:
    """Return once a turn of the event loop has found next to nothing to do, or it is clear that none will."""
    give_up = time.monotonic() + GIVE_WAY_SECONDS
    while (began := time.monotonic()) < give_up:
        await asyncio.sleep(0)
        if time.monotonic() - began < IDLE_TURN_SECONDS:
            return


def _discard(connection: BaseDatabaseWrapper) -> None:
    """Ends it for good, so that no request borrows a connection that has a lane's settings."""
    if connection.vendor == "postgresql" and connection.connection is not None:
        connection.connection.close()
    connection.close()


class Lanes:
    def __init__(self) -> None:
        self.read = Lane("read", 2)
        self.write = WriteLane("write", 3)
        # A round changes a page for each stream, and SQLite would copy them all to a temporary file first.
        # The site's settings have this pragma too, but a host's may not.
        self.journal = Lane("journal", 1, {"sqlite": "PRAGMA temp_store = MEMORY"})
        self.heartbeat = Lane("heartbeat", 1)
        self.tools = Lane("tools", 4)
        self.files = Lane("files", 2)
        self.upkeep = Lane("upkeep", 1)

    async def aclose(self, seconds: float) -> None:
        await asyncio.gather(*(lane.aclose(seconds) for lane in vars(self).values()))
