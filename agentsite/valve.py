"""Back-pressure for one connection. Without it, Twisted buffers without limit for a peer that won't read."""

import asyncio
from collections.abc import Callable


class Valve:
    """A Twisted push producer: shut while the write buffer is over its high-water mark.

    A valve that stays shut for `patience` seconds calls `abort`.
    """

    def __init__(self, abort: Callable[[], None], patience: float) -> None:
        self.shut = False
        self._abort = abort
        self._patience = patience
        self._opened = asyncio.Event()
        self._deadline: asyncio.TimerHandle | None = None

    async def wait(self) -> None:
        while self.shut:
            await self._opened.wait()

    def pauseProducing(self) -> None:
        if not self.shut:
            self.shut = True
            self._opened.clear()
            self._deadline = asyncio.get_running_loop().call_later(self._patience, self._abort)

    def resumeProducing(self) -> None:
        self.shut = False
        self._opened.set()
        if self._deadline:
            self._deadline.cancel()

    def stopProducing(self) -> None:
        """The connection is gone. Waiting senders go on, and find that out."""
        self.resumeProducing()
