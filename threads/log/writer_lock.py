"""SQLite's writers poll for its one lock, with growing sleeps. Those of one process queue here instead."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from sessions_core.seats import Line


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
