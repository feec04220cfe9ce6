"""Asks the child that searches and embeds, which starts on first use and ends after a quiet spell."""

import asyncio
import json
import os
import sys
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from itertools import count
from typing import Any, NotRequired, TypedDict
from weakref import WeakValueDictionary

from django.utils.translation import gettext as _

from sessions_core.seats import Seats
from sessions_core.tasks import Background
from threads.knowledge.indexing.chore import ONE_CORE
from threads.refusals import Unavailable
from threads.runtime.chores import Chore
from threads.runtime.lanes import Lanes

SEATS, SEATS_OF_ONE_PERSON = 4, 2
EMBEDDING_SEATS = 2
"""Apart from those of searches, which therefore never wait for a client's texts."""
IDLE_SECONDS = 900
PATIENCE_SECONDS = 55
REPLY_BYTES = 2**24
QUERY_CHARACTERS = 2_000


class Search(TypedDict):
    project: str | None
    other_projects: NotRequired[list[str]]
    attachments: list[str]
    query: str
    limit: int


class Hit(TypedDict):
    file: str
    name: str
    page: int | None
    text: str


class Found(TypedDict):
    hits: list[Hit]
    note: str


class Batch(TypedDict):
    user: str
    texts: list[str]
    offset: int
    """Of its first text, among all of the request's."""
    dimensions: int | None
    base64: bool


class EmbeddedBatch(TypedDict, total=False):
    """Has `vectors` and `tokens`, or `refused` and `field`, or `failed`."""

    vectors: list[str]
    """Each as JSON."""
    tokens: int
    refused: str
    field: str
    failed: str


class _Child:
    """It exits when its input ends, which the system sees to however the server dies."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process
        self._numbers = count()
        self._waiting: dict[int, asyncio.Future[Any]] = {}
        self.is_alive = True

    async def ask(self, question: Search | Batch) -> Any:
        """None if the child failed."""
        assert self.process.stdin
        number = next(self._numbers)
        reply = self._waiting[number] = asyncio.Future[Any]()
        self.process.stdin.write(json.dumps([number, question]).encode() + b"\n")
        return await reply

    async def listen(self) -> None:
        assert self.process.stdout
        try:
            async for line in self.process.stdout:
                if line.endswith(b"\n"):
                    self._settle(*json.loads(line))
        finally:
            self.end()
            for number in list(self._waiting):
                self._settle(number, None)
            await self.process.wait()

    def end(self) -> None:
        self.is_alive = False
        with suppress(ProcessLookupError):
            self.process.kill()

    def _settle(self, number: int, found: object) -> None:
        if not (reply := self._waiting.pop(number)).done():
            reply.set_result(found)


class Searches(Chore):
    """Whoever asks has checked that the person may read what is searched."""

    seconds = 60.0

    def __init__(self, lanes: Lanes) -> None:
        super().__init__(lanes)
        self._child: _Child | None = None
        self._starting, self._listening = asyncio.Lock(), Background()
        self._seats, self._shares = Seats(SEATS), WeakValueDictionary[Hashable, Seats]()
        self._embedding_seats, self._embedding_shares = (
            Seats(EMBEDDING_SEATS),
            WeakValueDictionary[str, Seats](),
        )
        self._used_at = 0.0

    async def find(self, person: Hashable, search: Search) -> Found:
        found: Found | None = None
        self._used_at = time.monotonic()
        share = self._shares.setdefault(person, Seats(SEATS_OF_ONE_PERSON))
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS), share.taken(person), self._seats.taken(person):
                found = await (await self._started()).ask(search)
        if found is None:
            raise Unavailable(_("The files could not be searched just now. Try again in a moment."))
        return found

    async def embed(self, batch: Batch, check: Callable[[], None] | None) -> EmbeddedBatch:
        """One batch of each person at a time. `check` runs when its turn has come, and may refuse it."""
        embedded: EmbeddedBatch | None = None
        self._used_at, person = time.monotonic(), batch["user"]
        share, seats = self._embedding_shares.setdefault(person, Seats(1)), self._embedding_seats
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS), share.taken(person), seats.taken(person):
                if check:
                    await self.lanes.read(check)
                embedded = await (await self._started()).ask(batch)
        if embedded is None:
            raise Unavailable(_("The texts could not be embedded just now. Try again in a moment."))
        return embedded

    async def step(self) -> None:
        if self._child and time.monotonic() - self._used_at > IDLE_SECONDS:
            self._child.end()

    async def aclose(self) -> None:
        await self._listening.cancel()

    async def _started(self) -> _Child:
        async with self._starting:
            if not (self._child and self._child.is_alive):
                command, pipe = (
                    [sys.executable, "-P", "-m", "threads.knowledge", "search"],
                    asyncio.subprocess.PIPE,
                )
                # In a group of its own it misses the terminal's Ctrl-C, so running answers can still finish.
                process = await asyncio.create_subprocess_exec(
                    *command,
                    stdin=pipe,
                    stdout=pipe,
                    env=os.environ | ONE_CORE,
                    limit=REPLY_BYTES,
                    start_new_session=True,
                )
                self._child = _Child(process)
                self._listening.start(self._child.listen())
            return self._child
