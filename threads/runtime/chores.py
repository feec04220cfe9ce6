"""Work that every process does again and again."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress

from threads import disk
from threads.runtime.lanes import PASSING_FAULTS, Lanes
from threads.signals import work_left

logger = logging.getLogger(__name__)

TICK_SECONDS = 2.0
SWEEP_SECONDS = 600.0


async def attempt(step: Callable[[], Awaitable[None]]) -> None:
    """Run a step and log its failure, so that the loop that called it goes on."""
    try:
        await step()
    except PASSING_FAULTS as fault:
        if not disk.note(fault):
            logger.warning("The database is not answering: %s", fault)
    except Exception:
        logger.exception("A step of the tick failed")


class Chore:
    """Takes a step every `seconds`, and sooner when it is woken."""

    seconds = TICK_SECONDS

    def __init__(self, lanes: Lanes) -> None:
        self.lanes = lanes
        self._woken = asyncio.Event()

    async def step(self) -> None:
        raise NotImplementedError

    def wake(self) -> None:
        self._woken.set()

    async def run(self) -> None:
        while True:
            self._woken.clear()
            await attempt(self.step)
            with suppress(TimeoutError):
                async with asyncio.timeout(self.seconds):
                    await self._woken.wait()

    async def aclose(self) -> None:
        """End what its steps have started."""


class Batches(Chore):
    """Repeats a short write while it returns true, for at most half of `seconds` in each step."""

    def __init__(self, work: Callable[[], object], seconds: float, lanes: Lanes) -> None:
        super().__init__(lanes)
        self.work, self.seconds = work, seconds

    async def step(self) -> None:
        deadline = time.monotonic() + self.seconds / 2
        while await self.lanes.upkeep(self.work) and time.monotonic() < deadline:
            pass


class WokenBatches(Batches):
    """Also begins as soon as a commit of this process leaves work."""

    async def run(self) -> None:
        loop = asyncio.get_running_loop()

        def wake(**signal: object) -> None:
            loop.call_soon_threadsafe(self.wake)

        work_left.connect(wake)
        try:
            await super().run()
        finally:
            work_left.disconnect(wake)


def stepwise(job: Callable[[], Iterator[None]]) -> Callable[[], bool]:
    """Work for `Batches` that takes a job to its next pause, so that other chores pass in between."""
    running: Iterator[None] = iter(())

    def advance() -> bool:
        nonlocal running
        if next(running, False) is None:
            return True
        running = job()
        return next(running, False) is None

    return advance
