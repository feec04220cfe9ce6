"""One viewer's ordered stream of one thread's events."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import AsyncExitStack, suppress
from typing import Any
from weakref import WeakValueDictionary

from channels.exceptions import ChannelFull

from threads.actions.access import update_access
from threads.log.backlog import Backlog, Ended, read_backlog
from threads.log.events import BranchChanged, MemberRemoved, ThreadDeleted
from threads.log.frames import Frame, frame
from threads.log.whole import LEAN_TYPES
from threads.runtime import Runtime
from threads.runtime.hints import thread_group
from threads.runtime.lanes import PASSING_FAULTS
from threads.runtime.layers import hint_layer
from threads.runtime.presence import ROLL_CALL
from threads.users import UserId

REREAD = frozenset({BranchChanged.type, MemberRemoved.type, ThreadDeleted.type})
"""Events after which only the log can say what this viewer sees, if anything."""
WHOLE_CHARACTERS_A_SECOND = 20_000_000
UNPACED_CHARACTERS = 200_000

_turns = WeakValueDictionary[str, asyncio.Lock]()


class Feed:
    """Passes on only `seq + 1`, or a snapshot. The channel layer is a hint; the log is the truth."""

    def __init__(
        self, runtime: Runtime, thread_id: str, user_id: UserId, after: int | None, lean: bool = False
    ) -> None:
        self.thread_id = thread_id
        self.seq = after
        self._lean = lean
        self._runtime = runtime
        self._user_id = user_id
        self._layer = hint_layer()
        self._channel = ""
        self._behind = False
        self._restart: list[tuple[int | None, bool]] = []
        self._dismissed = False
        self._told_disk_full = False

    async def restart(self, after: int | None, lean: bool = False) -> None:
        """Begin again from this cursor, on the same lease."""
        self._restart = [(after, lean)]
        self._told_disk_full = False
        await self.catch_up()

    async def catch_up(self) -> None:
        self._behind = True
        await self.nudge()

    async def dismiss(self) -> None:
        self._dismissed = True
        await self.nudge()

    async def nudge(self) -> None:
        """Have `batches` yield soon, if only an empty batch."""
        if self._channel:
            with suppress(ChannelFull):
                await self._layer.send(self._channel, {"type": "events", "frames": ()})

    async def batches(self) -> AsyncGenerator[Sequence[Frame], None]:
        """Holds a lease while it runs. The first batch raises `NotFound` for an outsider."""
        group = thread_group(self.thread_id)
        async with AsyncExitStack() as held:
            self._channel = await self._layer.new_channel()
            # Joining comes before reading, so that no event falls between the two.
            await self._layer.group_add(group, self._channel)
            held.push_async_callback(self._layer.group_discard, group, self._channel)
            first = await self._read()
            await held.enter_async_context(self._runtime.registry.open(self.thread_id))
            held.enter_context(self._runtime.viewers.following(self))
            yield first
            del first
            try:
                while not self._dismissed:
                    if self._told_disk_full != self._runtime.disk.full:
                        self._told_disk_full = self._runtime.disk.full
                        yield [frame("disk", self.thread_id, full=self._told_disk_full)]
                        continue
                    if self._behind:
                        # While the database is away the feed stays behind, where the tick finds it.
                        with suppress(*PASSING_FAULTS):
                            yield await self._read_on()
                            continue
                    yield self._follow(await self._layer.receive(self._channel))
                raise Ended("forbidden")
            except Ended as ended:
                yield [frame("closed", self.thread_id, reason=ended.reason)]

    async def _read_on(self) -> list[Frame]:
        """Whole messages cost far more than their events, so a thread's feeds take turns, at a pace."""
        if self._lean or self._restart:
            return await self._read()
        async with _turns.setdefault(self.thread_id, asyncio.Lock()):
            frames = await self._read(in_pieces=True)
            if (size := sum(len(frame.text) for frame in frames)) > UNPACED_CHARACTERS:
                await asyncio.sleep(size / WHOLE_CHARACTERS_A_SECOND)
            return frames

    async def _read(self, in_pieces: bool = False) -> list[Frame]:
        if self._restart:
            self.seq, self._lean = self._restart.pop()
        self._behind = False
        try:
            frames = await self._runtime.lanes.read(self._backlog, self.seq, in_pieces)
        except PASSING_FAULTS:
            self._behind = True
            raise
        if frames:
            self.seq = frames[-1].seq
        self._behind |= frames.partial
        return frames

    def _backlog(self, after: int | None, in_pieces: bool) -> Backlog:
        update_access(self.thread_id, self._user_id)
        return read_backlog(self.thread_id, self._user_id, after, self._lean, in_pieces)

    def _follow(self, hint: dict[str, Any]) -> list[Frame]:
        if hint["type"] == "unstored":
            if hint.get("kind") == ROLL_CALL:
                self._runtime.presence.repeat(self.thread_id)
                return []
            return [Frame(None, "unstored", hint["text"])]
        fresh: list[Frame] = []
        if hint["frames"] is None or self.seq is None or self._restart:
            self._behind = True
            return fresh
        for seq, type, text in hint["frames"]:
            if seq > self.seq + 1 or (seq > self.seq and type in REREAD):
                self._behind = True
                break
            if seq > self.seq:
                if type in LEAN_TYPES and not self._lean:
                    if (whole := next((each for each in hint["whole"] if each[0] == seq), None)) is None:
                        self._behind = True
                        break
                    _seq, type, text = whole
                self.seq += 1
                fresh.append(Frame(seq, type, text))
        return fresh
