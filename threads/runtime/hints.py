"""Tells the channel layer's groups what has been committed."""

import asyncio
import logging
from collections import deque
from typing import Any

from threads.log.frames import Commit, Frame
from threads.runtime.layers import hint_layer
from threads.users import UserId, number_of

logger = logging.getLogger(__name__)

HINT_CHARACTERS = 50_000
"""A larger commit is only pointed at, so that what waits for a slow viewer stays small."""
LIST_SECONDS = 0.2
LISTS_AT_ONCE = 50
LIST_PAUSE_SECONDS = 0.005
"""A large group's entries leave a few at a time, so that no thread's events wait behind them all."""


def thread_group(thread_id: str) -> str:
    return f"threads.thread.{thread_id}"


def user_group(user_id: UserId) -> str:
    return f"threads.user.{number_of(user_id)}"


class Hints:
    """Sends in the order of publishing, on the server's loop. A hint that fails is dropped."""

    def __init__(self) -> None:
        self._outbox: deque[tuple[str, dict[str, Any]]] = deque()
        self._woken = asyncio.Event()
        self._entries: dict[UserId, list[str]] = {}
        self._listed = asyncio.Event()

    def publish(self, commit: Commit) -> None:
        if frames := commit.frames:
            small = sum([len(frame.text) for frame in frames]) <= HINT_CHARACTERS
            carried = {"frames": frames, "whole": commit.whole} if small else {"frames": None}
            self._post(thread_group(commit.thread_id), {"type": "events", **carried})
        for user_id, frame in commit.sidebar:
            self._entries.setdefault(user_id, []).append(frame.text)
            self._listed.set()

    def tell(self, group: str, frame: Frame) -> None:
        """Pass on a frame that isn't stored."""
        self._post(group, {"type": "unstored", "kind": frame.type, "text": frame.text})

    async def run(self) -> None:
        layer = hint_layer()
        while True:
            await self._woken.wait()
            self._woken.clear()
            while self._outbox:
                try:
                    await layer.group_send(*self._outbox.popleft())
                except Exception as error:
                    logger.warning("A hint was dropped: %s", error)

    async def run_lists(self) -> None:
        """Each tab hears of all its user's threads, so their entries go in batches."""
        while True:
            await self._listed.wait()
            self._listed.clear()
            entries, self._entries = self._entries, {}
            for number, (user_id, texts) in enumerate(entries.items(), 1):
                self._post(user_group(user_id), {"type": "entries", "texts": texts})
                if number % LISTS_AT_ONCE == 0:
                    await asyncio.sleep(LIST_PAUSE_SECONDS)
            await asyncio.sleep(LIST_SECONDS)

    def _post(self, group: str, message: dict[str, Any]) -> None:
        self._outbox.append((group, message))
        self._woken.set()
