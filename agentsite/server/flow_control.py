"""Back-pressure for one connection. Without it, Twisted buffers without limit for a peer that won't read."""

import asyncio
from collections.abc import Callable


class FlowControl:
    """A Twisted push producer, which is paused while the write buffer is over its high-water mark.

    If it stays paused for `timeout` seconds, it calls `abort`.
    """

    def __init__(self, abort: Callable[[], None], timeout: float) -> None:
        self.paused = False
        self._abort = abort
        self._timeout = timeout
        self._resumed = asyncio.Event()
        self._deadline: asyncio.TimerHandle | None = None

    async def wait(self) -> None:
        while self.paused:
            await self._resumed.wait()

    def pauseProducing(self) -> None:
        if not self.paused:
            self.paused = True
            self._resumed.clear()
            self._deadline = asyncio.get_running_loop().call_later(self._timeout, self._abort)

    def resumeProducing(self) -> None:
        self.paused = False
        self._resumed.set()
        if self._deadline:
            self._deadline.cancel()

    def stopProducing(self) -> None:
        """The connection is gone. Waiting senders go on, and find that out."""
        self.resumeProducing()
