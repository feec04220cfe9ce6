"""Lets a Stop have the interpreter to itself.

A Python thread gives up the GIL at each database call, and a busy event loop then keeps it for 5 ms. A Stop
makes about a hundred such calls, so it is done many times sooner if the loop stands still for it.
"""

import threading
import time

PAUSE_SECONDS = 0.05
RUN_PER_PAUSE = 4
"""After a pause the loop runs this many times as long, however many Stops come."""


class RightOfWay:
    def __init__(self) -> None:
        self._not_before = 0.0

    def give(self, done: threading.Event) -> None:
        """Block the event loop until `done`, or for a moment at most."""
        if (began := time.monotonic()) >= self._not_before:
            done.wait(PAUSE_SECONDS)
            ended = time.monotonic()
            self._not_before = ended + (ended - began) * RUN_PER_PAUSE
