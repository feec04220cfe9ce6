"""Follows the reply to one prompt, for a caller who wants that and not the thread's events."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

import orjson
from django.db import connection
from django.utils.translation import gettext as _

from sessions_core.leases import Closed
from threads import runtime
from threads.actions.prompts import Accepted
from threads.live.feed import Feed
from threads.live.sse import KEEPALIVE_SECONDS
from threads.log.events import DELTA, MessageChanged, PlanUpdated, ThreadUpdated
from threads.log.frames import Frame
from threads.log.replies import Reply, read_reply
from threads.models import Message
from threads.refusals import Forbidden, NotFound, Unavailable
from threads.runtime.lanes import PASSING_FAULTS
from threads.signals import answer_fetched
from threads.users import UserId


class ReplyFeed:
    """Make it in the request's own thread, whose database connection it gives up for the wait.

    A `patient` one goes on while the turn waits for a person, or sleeps.
    """

    def __init__(self, accepted: Accepted, user_id: UserId, credential: str, patient: bool = False) -> None:
        self._patient = patient
        self.reply = Reply(-1, None)
        """The latest reading."""
        self._accepted, self._user_id, self._credential = accepted, user_id, credential
        if not connection.in_atomic_block:
            connection.close()

    async def wait(self, seconds: float | None = None) -> Reply:
        """Until the reply is over or has to wait, or the time is up."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds), aclosing(self.pieces()) as pieces:
                async for _piece in pieces:
                    pass
        return self.reply

    async def pieces(self) -> AsyncGenerator[str, None]:
        """Its text as it is stored, until it is over or has to wait. A piece may be empty."""
        live = runtime.current()
        feed = Feed(live, str(self._accepted.message.thread_id), self._user_id, self._accepted.seq, lean=True)
        nudges = asyncio.create_task(_nudge(feed, live.drained))
        try:
            with live.viewers.admitted(self._credential, feed.dismiss), suppress(Closed, *PASSING_FAULTS):
                async with aclosing(self._follow(live, feed)) as pieces:
                    async for piece in pieces:
                        yield piece
                await self._note_fetched(live)
                return
            raise Unavailable(_("The server can’t follow this answer now. It goes on in the thread."))
        finally:
            nudges.cancel()

    async def _note_fetched(self, live: runtime.Runtime) -> None:
        if self.reply.reason and (answer := self.reply.answer):
            about = {"user_id": self._user_id, "thread_id": self._accepted.message.thread_id}
            with suppress(Closed, *PASSING_FAULTS):
                await live.lanes.write(answer_fetched.send, Message, message_ids=[answer["id"]], **about)

    async def _follow(self, live: runtime.Runtime, feed: Feed) -> AsyncGenerator[str, None]:
        """Deltas are passed on as they are. After an event that may alter the reply, the log is read."""
        sent = 0
        async with aclosing(feed.batches()) as batches:
            async for batch in batches:
                if batch and batch[-1].type == "closed":
                    if orjson.loads(batch[-1].text)["reason"] == "deleted":
                        raise NotFound
                    raise Forbidden(_("You may no longer read this thread."))
                fresh = [frame for frame in batch if frame.seq is not None and frame.seq > self.reply.seq]
                last = live.drained.is_set()
                if last or self.reply.seq < 0 or any(map(_may_alter_reply, fresh)):
                    self.reply = await live.lanes.read(read_reply, self._accepted.message.id)
                    piece = self.reply.text[sent:]
                else:
                    texts = [frame.text for frame in fresh if frame.type == DELTA and self.reply.answer]
                    deltas = map(orjson.loads, texts)
                    piece = "".join(delta["text"] for delta in deltas if delta["kind"] == "text")
                sent += len(piece)
                yield piece
                waits = self.reply.question or self.reply.wakes_at
                if self.reply.is_over or (waits and not self._patient):
                    return
                if last:  # A stream that merely ended would pass for a whole answer.
                    raise Unavailable(_("The server is stopping. The answer goes on in the thread."))


def _may_alter_reply(frame: Frame) -> bool:
    """A tool's call or result doesn't, and reading the reply at each would cost as much as all before it."""
    if frame.type == MessageChanged.type:
        event = orjson.loads(frame.text)
        return "fields" in event or any(part["type"] == "text" for part in event.get("added", ()))
    if frame.type == ThreadUpdated.type:
        return bool(orjson.loads(frame.text).keys() & {"question", "status"})
    return frame.type not in (DELTA, PlanUpdated.type)


async def _nudge(feed: Feed, drained: asyncio.Event) -> None:
    """Now and then, to keep the connection alive, and a last time when the server stops."""
    while not drained.is_set():
        with suppress(TimeoutError):
            await asyncio.wait_for(drained.wait(), KEEPALIVE_SECONDS)
        await feed.nudge()
