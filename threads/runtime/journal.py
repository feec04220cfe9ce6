"""Every write of every running turn goes through here, in order, and is stored before it is shown."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Concatenate, ParamSpec, TypeVar

from django.db import DatabaseError

from sessions_core.model import Delta
from sessions_core.ports import Superseded
from sessions_core.session import Session
from sessions_core.text import storable
from threads import disk
from threads.actions.turns import Claim, claimed
from threads.log.change import Change
from threads.log.deltas import Append, Piece, Refused, append_deltas
from threads.log.frames import Commit
from threads.runtime import metrics
from threads.runtime.lanes import PASSING_FAULTS, Lanes
from threads.runtime.rounds import Rounds

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

APPEND_CHARACTERS = 20_000
"""A turn stores about this much in a round at most, however much its model sends at once."""
BATCH_THREADS = 500


class TurnWriter:
    """One turn's hand in the journal."""

    def __init__(self, journal: "Journal", claim: Claim, message_id: str, parts: int = 0) -> None:
        self.claim = claim
        self._journal = journal
        self._writes = 0
        self._silent_since: float | None = time.monotonic()
        self._pending: deque[tuple[int, Delta]] = deque()
        self._unconfirmed: Append | None = None
        self._stored = asyncio.Event()
        self._stored.set()
        self._failure: Exception | None = None
        self._order = asyncio.Lock()
        self.move_to(message_id, parts)

    def move_to(self, message_id: str, parts: int) -> None:
        """Later deltas start a new part of this message, after the parts that it has."""
        self._message_id, self._part, self._kind = message_id, parts - 1, ""

    def skip(self, parts: int) -> None:
        """The message has got this many more parts. Later deltas start a new one after them."""
        self._part, self._kind = self._part + parts, ""

    def write(self, delta: Delta) -> None:
        if self._failure:
            raise self._failure
        if opens_part := delta.kind != self._kind:
            self._part, self._kind = self._part + 1, delta.kind
        if len(delta.text) <= APPEND_CHARACTERS:
            self._pending.append((self._part, delta))
        else:
            self._pending.extend((self._part, piece) for piece in _cut(delta))
        if opens_part or self._stored.is_set():
            self._stored.clear()
            self._journal.schedule(self, urgent=opens_part)

    async def pace(self) -> None:
        """Return when it is worth reading more from the model. An answer's first token never waits."""
        if self._kind and self._journal.rounds.is_busy:
            await self._journal.rounds.next()

    async def flush(self) -> None:
        if not self._stored.is_set():
            self._journal.schedule(self, urgent=True)
            await self._stored.wait()

    async def confirm(self) -> None:
        """Return once every delta so far is stored, or raise what kept one from it."""
        await self.flush()
        if self._failure:
            raise self._failure

    async def apply(
        self, step: Callable[Concatenate[Change, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Change the thread after every delta so far, waiting out a lock or a database that is away."""

        def attempt(number: int) -> T:
            with claimed(self.claim) as change:
                if change.thread.written >= number:
                    raise ReplyLost
                change.thread.written = number
                return step(change, *args, **kwargs)

        async with self._order:
            await self.flush()
            self._writes += 1
            pause = 0.01
            while True:
                try:
                    return await self._journal.lanes.write(attempt, self._writes)
                except PASSING_FAULTS:
                    await asyncio.sleep(pause := min(pause * 2, 0.5))

    def take(self) -> Append:
        """The next write. It is offered unchanged until its fate is known, so that a repeat is harmless."""
        if self._unconfirmed is None:
            runs: dict[int, list[Delta]] = {}
            room, waiting = APPEND_CHARACTERS, len(self._pending)
            while self._pending and room > 0:
                part, delta = self._pending.popleft()
                runs.setdefault(part, []).append(delta)
                room -= len(delta.text)
            self._journal.count(self.claim.thread_id, waiting - len(self._pending))
            pieces = [
                Piece(self._message_id, part, run[0].kind, storable("".join([delta.text for delta in run])))
                for part, run in runs.items()
            ]
            self._writes += 1
            self._unconfirmed = Append(self.claim.thread_id, self.claim.generation, self._writes, pieces)
        return self._unconfirmed

    def settle(self, failure: Exception | None = None) -> bool:
        """The write is stored, or never will be. True when nothing more is pending."""
        self._unconfirmed = None
        if failure:
            self._failure, self._pending = failure, deque()
        elif self._silent_since is not None:
            metrics.first_token.observe(time.monotonic() - self._silent_since)
            self._silent_since = None
        if not self._pending:
            self._stored.set()
        return not self._pending


def _cut(delta: Delta) -> list[Delta]:
    text = storable(delta.text)
    starts = range(0, len(text), APPEND_CHARACTERS)
    return [Delta(delta.kind, text[start : start + APPEND_CHARACTERS]) for start in starts]


class ReplyLost(Superseded):
    """A step was committed, but the connection broke before its result came back."""


class Journal:
    """Merges each turn's neighbouring deltas, and commits all turns' together.

    A part's first token goes at once, and the others keep to their round. A thread that is locked, or whose
    text the database refuses, never holds up another.
    """

    def __init__(
        self, lanes: Lanes, publish: Callable[[Commit], None], viewers: Mapping[str, int] | None = None
    ) -> None:
        self.lanes = lanes
        self.rounds = Rounds(self._begin_round)
        self._viewers = {} if viewers is None else viewers
        self._publish = publish
        self._due: dict[TurnWriter, None] = {}
        self._urgent: dict[TurnWriter, None] = {}
        self._woken = asyncio.Event()
        self._is_round = False

    def schedule(self, writer: TurnWriter, urgent: bool) -> None:
        self._due[writer] = None
        if urgent:
            self._urgent[writer] = None
            self._woken.set()
        else:
            self.rounds.plan()

    def count(self, thread_id: str, tokens: int) -> None:
        self.rounds.count(tokens * self._viewers.get(thread_id, 1))

    @asynccontextmanager
    async def saving(self, session: Session) -> AsyncIterator[None]:
        """A session's service: it stops only after what it wrote is stored."""
        yield
        for writer in [writer for writer in self._due if writer.claim.thread_id == session.id.thread]:
            await writer.flush()

    async def run(self) -> None:
        while True:
            await self._woken.wait()
            self._woken.clear()
            writers = list(self._due) if self._is_round else [w for w in self._urgent if w in self._due]
            self._urgent, self._is_round = {}, False
            for start in range(0, len(writers), BATCH_THREADS):
                await self._commit(writers[start : start + BATCH_THREADS])
            if self._due:
                self.rounds.plan()

    def _begin_round(self) -> None:
        self._is_round = True
        self._woken.set()

    async def _commit(self, writers: list[TurnWriter]) -> None:
        try:
            with metrics.commit_time.time():
                results = await self.lanes.journal(append_deltas, [writer.take() for writer in writers])
        except PASSING_FAULTS as fault:
            if not disk.note(fault):
                logger.warning("Tokens wait for the database: %s", fault)
            await asyncio.sleep(0.5)
        except Exception as error:
            if len(writers) == 1:
                logger.exception("The text of thread %s was refused", writers[0].claim.thread_id)
                self._settle(writers[0], DatabaseError(str(error)))
                return
            for writer in writers:
                await self._commit([writer])
        else:
            for writer, result in zip(writers, results, strict=True):
                if isinstance(result, Commit):
                    self._publish(result)
                    self._settle(writer)
                elif result is Refused.STALE:
                    self._settle(writer, Superseded())

    def _settle(self, writer: TurnWriter, failure: Exception | None = None) -> None:
        if writer.settle(failure):
            del self._due[writer]
