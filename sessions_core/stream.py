"""What a session knows of the answer that it is streaming."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar

from sessions_core.ports import Superseded

T = TypeVar("T")


@dataclass(slots=True)
class Stream:
    """The plan and the answer are rows, since another process may go on with them."""

    generation: int
    abort: Callable[[], object] = field(default=lambda: None, repr=False)


class StreamState:
    """Runs one stream at a time, and aborts it when the thread's generation passes its own."""

    def __init__(self, generation: int) -> None:
        self.generation = generation
        self.current: Stream | None = None
        self._closed = False

    def advance(self, generation: int) -> None:
        self.generation = max(self.generation, generation)
        if self.current and self.current.generation < self.generation:
            self.current.abort()

    def close(self) -> None:
        self._closed = True
        if self.current:
            self.current.abort()

    async def run(self, stream: Stream, work: Callable[[], Awaitable[T]]) -> T:
        """Do `work` until it ends, or raise `Superseded` once it is aborted and has cleaned up."""
        self.advance(stream.generation)
        if self._closed or stream.generation < self.generation:
            raise Superseded

        async def abortable() -> T:
            return await work()

        task = asyncio.create_task(abortable())
        # Only once: a second cancellation would cut short the closing of the upstream request.
        stream.abort = lambda: task.cancelling() or task.cancel()
        self.current = stream
        try:
            return await task
        except asyncio.CancelledError:
            if (caller := asyncio.current_task()) and caller.cancelling():
                raise
            raise Superseded from None
        finally:
            self.current = None
