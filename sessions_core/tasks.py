"""Background work that belongs to nobody's request."""

import asyncio
import contextvars
import logging
import time
from collections.abc import Coroutine, Iterable
from typing import Any, TypeVar

logger = logging.getLogger(__name__)

T = TypeVar("T")

SLICE_SECONDS = 0.002


def detach(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """Start a task in a fresh context, so that it inherits nothing from whoever happened to ask first."""
    return asyncio.create_task(work, context=contextvars.Context())


async def collected(items: Iterable[T]) -> list[T]:
    """`list(items)`, for items that take long to make. Other tasks run in between."""
    made, pause_at = [], time.monotonic() + SLICE_SECONDS
    for item in items:
        made.append(item)
        if time.monotonic() >= pause_at:
            await asyncio.sleep(0)
            pause_at = time.monotonic() + SLICE_SECONDS
    return made


class Background:
    """Keeps detached tasks alive, logs their failures, and can wait for them or end them."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def __len__(self) -> int:
        return len(self._tasks)

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = detach(work)
        self._tasks.add(task)
        task.add_done_callback(self._done)
        return task

    async def wait(self, seconds: float | None = None) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=seconds)

    async def cancel(self, seconds: float | None = None) -> None:
        for task in self._tasks:
            task.cancel()
        await self.wait(seconds)

    def _done(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("Background work failed: %r", task.get_coro(), exc_info=error)
