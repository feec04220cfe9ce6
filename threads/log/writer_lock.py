"""SQLite's writers poll for its one lock, with growing sleeps. Those of one process queue here instead."""

import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from sessions_core.seats import Line

LONGEST_POLL_SECONDS = 0.1
MARGIN_SECONDS = 0.005


class WriterLock:
    """Goes to people in turn, and to the urgent first."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._held = False
        self._line = Line[threading.Event]()

    def waiting(self, person: Hashable) -> int:
        with self._guard:
            return self._line.count(person)

    @contextmanager
    def held(self, person: Hashable, *, urgent: bool = False) -> Iterator[None]:
        called = None
        with self._guard:
            if self._held:
                self._line.add(called := threading.Event(), person, urgent=urgent)
            self._held = True
        try:
            if called:
                called.wait()
            yield
        finally:
            with self._guard:
                if called and not called.is_set():  # Ctrl-C ended the wait.
                    self._line.discard(called, person, urgent=urgent)
                elif self._line:
                    self._line.pop().set()
                else:
                    self._held = False


class Guest:
    """Leaves the lock free between its writes, until another process that polls for it has looked again.

    SQLite sleeps about as long as it has already waited, up to `LONGEST_POLL_SECONDS`.
    """

    def __init__(self) -> None:
        self._not_before = 0.0

    @contextmanager
    def turn(self) -> Iterator[None]:
        time.sleep(max(self._not_before - time.monotonic(), 0))
        began = time.monotonic()
        try:
            yield
        finally:
            ended = time.monotonic()
            self._not_before = ended + min(ended - began, LONGEST_POLL_SECONDS) + MARGIN_SECONDS
