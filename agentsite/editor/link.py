"""The one WebSocket, which carries the feed of every open thread and comes back when it breaks."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, field

import aiohttp
from acp import RequestError

from agentsite.editor.rest import Away, Refused, Rest, pauses
from agentsite.editor.updates import Json
from sessions_core.tasks import Background

logger = logging.getLogger(__name__)

REOPEN_SECONDS = 1
ENDINGS = {
    "deleted": (404, "This thread was deleted."),
    "forbidden": (403, "You may no longer read this thread."),
    "not_found": (404, "There is no such thread, or you may not read it."),
}


@dataclass(slots=True)
class Feed:
    thread: str
    frames: asyncio.Queue[Json | RequestError] = field(default_factory=asyncio.Queue)
    """It starts with a snapshot. An error is its end."""
    after: int | None = None
    started: bool = False


class Link:
    def __init__(self, rest: Rest) -> None:
        self._rest = rest
        self._feeds: dict[str, Feed] = {}
        self._socket: aiohttp.ClientWebSocketResponse | None = None
        self._tasks = Background()
        self._connecting: asyncio.Task[None] | None = None
        self._pauses = pauses()

    async def open(self, feed: Feed) -> None:
        """Start a feed, or start it again with a snapshot."""
        self._feeds[feed.thread], feed.after = feed, None
        if self._connecting is None or self._connecting.done():
            self._connecting = self._tasks.start(self._stay_connected())
        await self._send_open(feed)

    async def close(self, feed: Feed) -> None:
        if self._feeds.get(feed.thread) is feed:
            del self._feeds[feed.thread]
            await self._send(type="close", thread=feed.thread)

    async def hang_up(self) -> None:
        await self._tasks.cancel()

    async def _stay_connected(self) -> None:
        while self._feeds:
            try:
                await self._listen(await self._rest.socket())
            except (Away, Refused) as error:
                logger.warning("%s", error)
                # A proxy may answer anything while the site restarts, so only the token ends a live feed.
                final = isinstance(error, Refused) and error.status == 401
                for feed in [feed for feed in self._feeds.values() if final or not feed.started]:
                    self._end(feed, error)
            except (ValueError, LookupError, AttributeError):
                strange = Refused(502, f"{self._rest.url}ws/ answers, but not as agentsite’s socket does.")
                for feed in list(self._feeds.values()):
                    self._end(feed, strange)
            await asyncio.sleep(next(self._pauses))

    async def _listen(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        async with socket:
            self._socket = socket
            try:
                for feed in list(self._feeds.values()):
                    await self._send_open(feed)
                async for message in socket:
                    if message.type == aiohttp.WSMsgType.TEXT:
                        self._pauses = pauses()
                        self._route(message.json())
            finally:
                self._socket = None

    def _route(self, frame: Json) -> None:
        if (feed := self._feeds.get(frame.get("thread") or "")) is None:
            return
        if frame["type"] in ("closed", "error"):
            reason = frame.get("reason") or frame["code"]
            if reason in ("error", "unavailable"):
                self._tasks.start(self._reopen(feed))
            else:
                self._end(feed, Refused(*ENDINGS.get(reason, (400, frame.get("detail", reason)))))
        elif frame["type"] == "snapshot" or (feed.after is not None and frame.get("seq") == feed.after + 1):
            feed.after, feed.started = frame["seq"], True
            feed.frames.put_nowait(frame)

    def _end(self, feed: Feed, error: RequestError) -> None:
        del self._feeds[feed.thread]
        feed.frames.put_nowait(error)

    async def _reopen(self, feed: Feed) -> None:
        await asyncio.sleep(REOPEN_SECONDS)
        await self._send_open(feed)

    async def _send_open(self, feed: Feed) -> None:
        if self._feeds.get(feed.thread) is feed:
            await self._send(type="open", thread=feed.thread, after=feed.after, ref="open")

    async def _send(self, **frame: object) -> None:
        """A frame that is lost doesn't matter: the next socket opens just the feeds that are wanted then."""
        if self._socket:
            with suppress(ConnectionError, aiohttp.ClientError):
                await self._socket.send_json(frame)
