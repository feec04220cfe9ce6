"""Carries hints between processes, through channels-redis's publish/subscribe layer."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from uuid import uuid4

import orjson
from channels_redis.pubsub import RedisPubSubLoopLayer

from sessions_core.tasks import Background

logger = logging.getLogger(__name__)

Hint = dict[str, Any]

OUTBOX_HINTS = 5_000
ECHO_SECONDS = 1.0
"""The bridge sends itself a message this often, to tell a dead Redis from a quiet one."""
SILENCE_SECONDS = 5.0
RECONNECT_SECONDS = 0.5


class RedisBridge:
    """Its callers only take notes, which its tasks act on, so nobody else ever waits for Redis.

    One channel stands for the whole process, in each group that has a member here. After any fault the link
    is thrown away, and a new one joins every group again.
    """

    def __init__(self, url: str, prefix: str, deliver: Callable[[str, Hint], None]) -> None:
        self._host = {"address": url, "socket_timeout": None, "socket_connect_timeout": SILENCE_SECONDS}
        self._prefix = prefix
        self._deliver = deliver
        self._origin = uuid4().hex
        self._wanted: set[str] = set()
        self._joined: set[str] = set()
        self._outbox: deque[tuple[str, Hint]] = deque(maxlen=OUTBOX_HINTS)
        self._regrouped = asyncio.Event()
        self._posted = asyncio.Event()
        self._running = Background()
        self._heard = self._away = False

    def join(self, group: str) -> None:
        self._wanted.add(group)
        self._regrouped.set()
        self._start()

    def leave(self, group: str) -> None:
        self._wanted.discard(group)
        self._regrouped.set()

    def post(self, group: str, hint: Hint) -> None:
        """A full outbox drops its oldest hint."""
        self._outbox.append((group, hint))
        self._posted.set()
        self._start()

    async def close(self) -> None:
        await self._running.cancel(1)

    # The link's wire format. A named tuple arrives as a list.

    def serialize(self, message: Any) -> bytes:
        return orjson.dumps(message, default=list)

    def deserialize(self, message: bytes) -> Any:
        return orjson.loads(message)

    def _start(self) -> None:
        if not self._running:
            self._running.start(self._run())

    async def _run(self) -> None:
        while True:
            try:
                await self._connect()
            except Exception as fault:
                if not self._away:
                    cause = str(fault) or "it does not answer"
                    logger.warning("Redis is away, so other processes' frames come late: %s", cause)
                self._away = True
            await asyncio.sleep(RECONNECT_SECONDS)

    async def _connect(self) -> None:
        """Serves one link until it fails."""
        link = RedisPubSubLoopLayer([self._host], self._prefix, channel_layer=self)
        tasks: list[asyncio.Task[None]] = []
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                channel = await link.new_channel()
            jobs = self._regroup(link, channel), self._send(link, channel), self._receive(link, channel)
            tasks = [asyncio.create_task(job) for job in jobs]
            self._heard = True
            while self._heard:
                self._heard = False
                await asyncio.wait(tasks, timeout=SILENCE_SECONDS, return_when=asyncio.FIRST_COMPLETED)
                for task in tasks:
                    if task.done():
                        task.result()
            raise TimeoutError
        finally:
            self._joined.clear()
            link.channels.clear()  # Or a cancelled `receive` would wait for Redis, to unsubscribe.
            await _end(tasks)
            await _end([asyncio.create_task(link.flush())], grace=RECONNECT_SECONDS)

    async def _regroup(self, link: RedisPubSubLoopLayer, channel: str) -> None:
        while True:
            self._regrouped.clear()
            for group in self._wanted - self._joined:
                await link.group_add(group, channel)
                self._joined.add(group)
            for group in self._joined - self._wanted:
                await link.group_discard(group, channel)
                self._joined.discard(group)
            await self._regrouped.wait()

    async def _send(self, link: RedisPubSubLoopLayer, channel: str) -> None:
        """What has gathered for one group goes as one message, so a backlog is cheaper to send."""
        clock, echo_at = asyncio.get_running_loop().time, 0.0
        while True:
            self._posted.clear()
            gathered: dict[str, list[Hint]] = {}
            while self._outbox:
                group, hint = self._outbox.popleft()
                gathered.setdefault(group, []).append(hint)
            for group, hints in gathered.items():
                await link.group_send(group, (self._origin, group, hints))
            if clock() >= echo_at:
                await link.send(channel, (self._origin, "", ()))
                echo_at = clock() + ECHO_SECONDS
            with suppress(TimeoutError):
                async with asyncio.timeout_at(echo_at):
                    await self._posted.wait()

    async def _receive(self, link: RedisPubSubLoopLayer, channel: str) -> None:
        while True:
            origin, group, hints = await link.receive(channel)
            self._heard = True
            if self._away:
                logger.info("Redis is back")
                self._away = False
            if origin != self._origin:
                for hint in hints:
                    self._deliver(group, hint)


async def _end(tasks: list[asyncio.Task[None]], grace: float = 0) -> None:
    """Cancels until they have ended, since the client may swallow a cancellation that meets its time-out."""
    while pending := [task for task in tasks if not task.done()]:
        await asyncio.wait(pending, timeout=grace)
        grace = RECONNECT_SECONDS
        for task in pending:
            task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
