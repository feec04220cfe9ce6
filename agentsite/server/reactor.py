"""Runs Twisted on uvloop, which reads sockets and keeps timers in C. Import it before Daphne's server."""

from typing import Any

import uvloop
from twisted.internet.asyncioreactor import AsyncioSelectorReactor
from twisted.internet.main import installReactor

loop = uvloop.new_event_loop()


class Reactor(AsyncioSelectorReactor):
    """Writes first, and asks the system to watch a socket only if something is left.

    Twisted watches first, which takes two more system calls and one more turn of the loop for each frame.
    """

    def __init__(self) -> None:
        self._untried: dict[Any, None] = {}
        super().__init__(loop)

    def addWriter(self, writer: Any) -> None:
        if writer not in self._writers:
            if not self._untried:
                loop.call_soon(self._try_writers)
            self._untried[writer] = None

    def removeWriter(self, writer: Any) -> None:
        self._untried.pop(writer, None)
        if writer in self._writers:
            super().removeWriter(writer)  # type: ignore[no-untyped-call]

    def _try_writers(self) -> None:
        while self._untried:
            writer = next(iter(self._untried))
            self._readOrWrite(writer, read=False)  # type: ignore[no-untyped-call]
            if writer in self._untried:
                del self._untried[writer]
                super().addWriter(writer)  # type: ignore[no-untyped-call]


installReactor(Reactor())  # type: ignore[no-untyped-call]
