"""The Python threads on which requests and handshakes run: a fixed number, which people use in turn."""

import asyncio
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import TypeVar
from weakref import WeakValueDictionary

from asgiref.sync import sync_to_async
from django.db import close_old_connections, connection, connections

from sessions_core.seats import Seats, working_for
from threads.runtime.right_of_way import RightOfWay

T = TypeVar("T")

SEATS = 8
SEATS_OF_ONE_PERSON = 3
"""So that one person's slow requests leave seats free."""
STOP_SEATS = 2


class RequestSeats:
    def __init__(self) -> None:
        self._seats = Seats(SEATS)
        self._stop_seats = Seats(STOP_SEATS)
        self._shares = WeakValueDictionary[tuple[Hashable, bool], Seats]()
        self._idle: list[ThreadPoolExecutor] = []
        self._right_of_way = RightOfWay()

    async def run(self, work: Callable[[], T], person: Hashable, *, urgent: bool = False) -> T:
        share = self._shares.setdefault((person, urgent), Seats(1 if urgent else SEATS_OF_ONE_PERSON))
        shared = self._stop_seats if urgent else self._seats
        await share.take(person)
        try:
            await shared.take(person)
        except asyncio.CancelledError:
            share.release()
            raise
        return await self._run_in(_Seat(share, shared), work, person, urgent)

    async def _run_in(self, seat: "_Seat", work: Callable[[], T], person: Hashable, urgent: bool) -> T:
        # The latest to be used, whose connection has the warmest cache.
        thread = self._idle.pop() if self._idle else ThreadPoolExecutor(1, "agentsite-request")
        done = threading.Event()

        def seated() -> T:
            token = _seat.set(seat)
            try:
                close_old_connections()
                with working_for(person, urgent=urgent):
                    return work()
            finally:
                _seat.reset(token)
                done.set()
                close_old_connections()

        if urgent:
            seat.loop.call_soon(self._right_of_way.give, done)
        try:
            return await sync_to_async(seated, thread_sensitive=False, executor=thread)()
        finally:
            if done.is_set() and len(self._idle) < SEATS + STOP_SEATS:
                self._idle.append(thread)
                seat.release()
            else:
                # Work can't be interrupted, so a caller that was cancelled keeps its seat until that ends.
                thread.submit(connections.close_all).add_done_callback(lambda _closed: seat.leave())
                thread.shutdown(wait=False)


class _Seat:
    def __init__(self, *held: Seats) -> None:
        self.loop = asyncio.get_running_loop()
        self._held = list(held)

    def release(self) -> None:
        while self._held:
            self._held.pop().release()

    def leave(self) -> None:
        """From any thread."""
        try:
            self.loop.call_soon_threadsafe(self.release)
        except RuntimeError:  # The loop has closed, so nobody is waiting.
            self.release()


_seat: ContextVar[_Seat | None] = ContextVar("seat", default=None)
request_seats = RequestSeats()


def leave_seat() -> None:
    """Before a request blocks for long: give up its database connection, and its seat if it has one."""
    if not connection.in_atomic_block:
        connection.close()
    if seat := _seat.get():
        seat.leave()
