"""Chooses which of llama.cpp's slots answers a request.

A slot keeps the last prompt it read, and reading one afresh takes many seconds on a CPU. So a conversation
goes back to its own slot, and titles and summaries get one apart.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sessions_core.model import Request

BACKGROUND_SLOT = 0
CONVERSATION_SLOTS = (1, 2)
SLOT_COUNT = 1 + len(CONVERSATION_SLOTS)


class Slots:
    def __init__(self) -> None:
        self._vacancies = asyncio.Semaphore(len(CONVERSATION_SLOTS))
        # Each free slot with the opening of its last conversation, least recently used first.
        self._free: dict[int, int | None] = dict.fromkeys(CONVERSATION_SLOTS)

    def must_wait(self, request: Request) -> bool:
        return not request.background and self._vacancies.locked()

    @asynccontextmanager
    async def take(self, request: Request) -> AsyncIterator[int]:
        if request.background:
            yield BACKGROUND_SLOT
            return
        opening = hash((request.system, *(said.text for said in request.conversation[:1])))
        async with self._vacancies:
            slot = next((s for s, last in self._free.items() if last == opening), next(iter(self._free)))
            del self._free[slot]
            try:
                yield slot
            finally:
                self._free[slot] = opening
