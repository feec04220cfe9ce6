"""A feed as server-sent events."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress

from django.db import connection
from django.http import StreamingHttpResponse

from sessions_core.leases import Closed
from threads import runtime
from threads.live.feed import Feed
from threads.log.frames import Frame
from threads.refusals import NotFound
from threads.runtime.lanes import PASSING_FAULTS
from threads.users import UserId

KEEPALIVE_SECONDS = 15


def event_stream(
    thread_id: str, user_id: UserId, credential: str, after: int | None, lean: bool = False
) -> StreamingHttpResponse:
    if not connection.in_atomic_block:
        connection.close()  # The request would otherwise hold it for as long as the client listens.
    events = _events(runtime.current(), thread_id, user_id, credential, after, lean)
    headers = {"Cache-Control": "no-cache, no-transform", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(events, content_type="text/event-stream", headers=headers)


async def _events(
    live: runtime.Runtime,
    thread_id: str,
    user_id: UserId,
    credential: str,
    after: int | None,
    lean: bool = False,
) -> AsyncIterator[str]:
    feed = Feed(live, thread_id, user_id, after, lean)
    keepalive = asyncio.create_task(_keep_alive(feed))
    try:
        # The response has begun, so a refusal can only end it. The client's next attempt is told why.
        with live.viewers.admitted(credential, feed.dismiss), suppress(NotFound, Closed, *PASSING_FAULTS):
            async with aclosing(feed.batches()) as batches:
                async for batch in batches:
                    yield "".join(map(_event, batch)) or ":\n\n"
    finally:
        keepalive.cancel()


def _event(frame: Frame) -> str:
    return f"data: {frame.text}\n\n" if frame.seq is None else f"id: {frame.seq}\ndata: {frame.text}\n\n"


async def _keep_alive(feed: Feed) -> None:
    while True:
        await asyncio.sleep(KEEPALIVE_SECONDS)
        await feed.nudge()
