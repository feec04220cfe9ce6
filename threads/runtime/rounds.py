"""Decides how long tokens gather before they are stored and sent."""

import asyncio
import math
import time
from collections.abc import Callable

SHORTEST_SECONDS = 0.012
LONGEST_SECONDS = 0.05
FULL_LOAD = 6_500
"""From this many deliveries a second on, rounds are as far apart as they get."""
BUSY_LOAD = FULL_LOAD / 3
MEMORY_SECONDS = 0.25
"""How quickly the load forgets earlier deliveries."""


class Rounds:
    """Spaces rounds by the load, in deliveries a second. A delivery is one token on its way to one viewer.

    A round costs a commit, and a frame for each viewer, however many tokens it holds. So the busier the
    process is, the more it saves by waiting. A round that is planned after a quiet spell begins at once.
    """

    def __init__(self, begin: Callable[[], None], clock: Callable[[], float] = time.monotonic) -> None:
        self._begin = begin
        self._clock = clock
        self._begun = asyncio.Event()
        self._begun_at = clock()
        self._is_planned = False
        self._deliveries = 0
        self._load = 0.0

    @property
    def seconds(self) -> float:
        return max(SHORTEST_SECONDS, LONGEST_SECONDS * min(self._load / FULL_LOAD, 1))

    @property
    def is_busy(self) -> bool:
        return self._load > BUSY_LOAD

    def count(self, deliveries: int) -> None:
        self._deliveries += deliveries

    def plan(self) -> None:
        if not self._is_planned:
            self._is_planned = True
            wait = self._begun_at + self.seconds - self._clock()
            asyncio.get_running_loop().call_later(max(wait, 0), self._start)

    async def next(self) -> None:
        """Return ahead of the tasks that `begin` wakes, so that what the caller writes is in this round."""
        self.plan()
        await self._begun.wait()

    def _start(self) -> None:
        now = self._clock()
        if (elapsed := now - self._begun_at) > 0:
            weight = 1 - math.exp(-elapsed / MEMORY_SECONDS)
            self._load += (self._deliveries / elapsed - self._load) * weight
        self._begun_at, self._is_planned, self._deliveries = now, False, 0
        self._begun.set()
        self._begun.clear()
        self._begin()
