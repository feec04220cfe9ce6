"""Follows the reply to one prompt, for a caller who wants that and not the thread's events."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

import orjson
from asgiref.sync import async_to_sync
from django.db import connection
from django.utils.translation import gettext as _

from sessions_core.leases import Closed
from threads import runtime
from threads.actions.prompts import Accepted
from threads.live.feed import Feed
from threads.live.sse import KEEPALIVE_SECONDS
from threads.log.replies import Reply, read_reply
from threads.refusals import Forbidden, NotFound, Unavailable
from threads.runtime.lanes import PASSING_FAULTS
from threads.users import UserId


class ReplyFeed:
    """Make it in the request's own thread, whose database connection it gives up for the wait."""

    def __init__(self, accepted: Accepted, user_id: UserId, credential: str) -> None:
        self.reply = Reply(-1, None)
        """The latest reading."""
        self._accepted, self._user_id, self._credential = accepted, user_id, credential
        if not connection.in_atomic_block:
            connection.close()

    def wait(self, seconds: float | None = None) -> Reply:
        """Blocks until the reply is finished or needs a person, or the time is up."""
        async_to_sync(self._wait)(seconds)
        return self.reply

    async def pieces(self) -> AsyncGenerator[str, None]:
        """Its text as it is stored, until it is finished or needs a person. A piece may be empty."""
        live = runtime.current()
        feed = Feed(live, str(self._accepted.message.thread_id), self._user_id, self._accepted.seq)
        nudges = asyncio.create_task(_nudge(feed, live.drained))
        try:
            with live.viewers.admitted(self._credential, feed.dismiss), suppress(Closed, *PASSING_FAULTS):
                async with aclosing(self._follow(live, feed)) as pieces:
                    async for piece in pieces:
                        yield piece
                return
            raise Unavailable(_("The server can’t follow this answer now. It goes on in the thread."))
        finally:
            nudges.cancel()

    async def _wait(self, seconds: float | None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds), aclosing(self.pieces()) as pieces:
                async for _piece in pieces:
                    pass

    async def _follow(self, live: runtime.Runtime, feed: Feed) -> AsyncGenerator[str, None]:
        """Deltas are passed on as they are. After any other event, the log says where the reply stands."""
        sent = 0
        async with aclosing(feed.batches()) as batches:
            async for batch in batches:
                if batch and batch[-1].type == "closed":
                    if orjson.loads(batch[-1].text)["reason"] == "deleted":
                        raise NotFound
                    raise Forbidden(_("You may no longer read this thread."))
                fresh = [frame for frame in batch if frame.seq is not None and frame.seq > self.reply.seq]
                last = live.drained.is_set()
                if last or self.reply.seq < 0 or any(frame.type != "message.delta" for frame in fresh):
                    self.reply = await live.lanes.read(read_reply, self._accepted.message.id)
                    piece = self.reply.text[sent:]
                else:
                    deltas = [orjson.loads(frame.text) for frame in fresh] if self.reply.answer else []
                    piece = "".join(delta["text"] for delta in deltas if delta["kind"] == "text")
                sent += len(piece)
                yield piece
                if self.reply.reason or self.reply.question:
                    return
                if last:  # A stream that merely ended would pass for a whole answer.
                    raise Unavailable(_("The server is stopping. The answer goes on in the thread."))


async def _nudge(feed: Feed, drained: asyncio.Event) -> None:
    """Now and then, to keep the connection alive, and a last time when the server stops."""
    while not drained.is_set():
        with suppress(TimeoutError):
            await asyncio.wait_for(drained.wait(), KEEPALIVE_SECONDS)
        await feed.nudge()
