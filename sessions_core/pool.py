"""The child processes of this process, for all work that needs a processor. It needs no event loop."""

import asyncio
import os
import threading
from collections import Counter
from collections.abc import Generator, Hashable
from concurrent.futures import CancelledError, Future, InvalidStateError
from contextlib import suppress
from typing import Any

from sessions_core.children import Child, Ended, Work

__all__ = ["Ended", "Job", "LineFull", "Pool", "Work", "pool"]

SEATS = min(max(os.cpu_count() or 1, 4), 8)
MOST_WAITING = 64
"""For one person."""


class LineFull(Exception):
    """This person has `MOST_WAITING` jobs that wait for a seat."""


class Job(Future[Ended]):
    """Call `result()` in a thread, or await it. Cancelling it, or a task that awaits it, kills the child."""

    def __init__(self, person: Hashable, work: Work) -> None:
        super().__init__()
        self.person, self.work = person, work
        self.child = Child(work)

    def __await__(self) -> Generator[Any, None, Ended]:
        return asyncio.wrap_future(self).__await__()


class Pool:
    """A free seat goes to whoever holds the fewest, and among those to whoever has waited longest for a turn.

    One person holds at most half of the seats, and so does all lasting work together. The last free seat is
    kept for somebody who has none.
    """

    def __init__(self, seats: int) -> None:
        self._seats, self._half = seats, max(seats // 2, 1)
        self._lock = threading.Lock()
        self._lines: dict[Hashable, list[Job]] = {}
        self._running: set[Job] = set()

    def submit(self, person: Hashable, work: Work) -> Job:
        """Returns at once. The person None is the site itself."""
        job = Job(person, work)
        with self._lock:
            line = self._lines.setdefault(person, [])
            if len(line) >= MOST_WAITING:
                raise LineFull
            line.append(job)
        job.add_done_callback(lambda _job: self._withdraw(job))
        self._fill_seats()
        return job

    def running(self) -> list[Job]:
        with self._lock:
            return list(self._running)

    def _fill_seats(self) -> None:
        while job := self._seat_next():
            try:
                threading.Thread(target=self._run, args=(job,), name="agentsite-child", daemon=True).start()
            except RuntimeError as error:  # The system has no thread to spare.
                self._vacate(job)
                _settle(job, error)

    def _seat_next(self) -> Job | None:
        with self._lock:
            free = self._seats - len(self._running)
            held = Counter(job.person for job in self._running)
            may_last = sum(job.work.lasting for job in self._running) < self._half
            for person in sorted(self._lines, key=held.__getitem__):
                if held[person] >= self._half or free <= (1 if held[person] else 0):
                    break
                for job in self._lines[person]:
                    if may_last or not job.work.lasting:
                        self._leave_line(job)
                        self._running.add(job)
                        return job
        return None

    def _run(self, job: Job) -> None:
        outcome: Ended | Exception
        try:
            outcome = CancelledError() if job.cancelled() else job.child.run()
        except Exception as error:
            outcome = error
        self._vacate(job)
        self._fill_seats()
        _settle(job, outcome)

    def _vacate(self, job: Job) -> None:
        with self._lock:
            self._running.remove(job)
            if job.person in self._lines:  # They have had their turn, and go to the back.
                self._lines[job.person] = self._lines.pop(job.person)

    def _withdraw(self, job: Job) -> None:
        job.child.kill()
        with self._lock:
            if job in self._lines.get(job.person, ()):
                self._leave_line(job)

    def _leave_line(self, job: Job) -> None:
        self._lines[job.person].remove(job)
        if not self._lines[job.person]:
            del self._lines[job.person]


def _settle(job: Job, outcome: Ended | Exception) -> None:
    with suppress(InvalidStateError):  # It was cancelled.
        if isinstance(outcome, Ended):
            job.set_result(outcome)
        else:
            job.set_exception(outcome)


pool = Pool(SEATS)
