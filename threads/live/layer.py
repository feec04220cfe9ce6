"""A channel layer for hints."""

import asyncio
from collections import deque
from typing import Any
from uuid import uuid4

from channels.layers import BaseChannelLayer

Hint = dict[str, Any]


class _Inbox:
    __slots__ = ("groups", "hints", "waiter")

    def __init__(self, capacity: int) -> None:
        self.groups = 0
        self.hints: deque[Hint] = deque(maxlen=capacity)
        self.waiter: asyncio.Future[None] | None = None

    def put(self, hint: Hint) -> None:
        self.hints.append(hint)
        if self.waiter and not self.waiter.done():
            self.waiter.set_result(None)


class HintLayer(BaseChannelLayer):  # type: ignore[misc]
    """Delivers within the process, at a cost that doesn't grow with the number of other channels.

    Channels' own in-memory layer scans every channel on each call, and copies each message for each
    receiver. Here receivers share a message and must not change it. A channel exists while it is in a
    group or awaited, and when it is full it drops its oldest hint, since the newest reveals the gap.

    With `redis_url`, what is sent to a group also reaches its members in the other processes that have the
    same `prefix`. No method waits for that.
    """

    extensions = ["groups"]

    def __init__(self, redis_url: str | None = None, prefix: str = "agentsite", capacity: int = 100) -> None:
        super().__init__(capacity=capacity)
        self._inboxes: dict[str, _Inbox] = {}
        self._groups: dict[str, dict[str, _Inbox]] = {}
        self._bridge = None
        if redis_url:
            # Imported here, because channels-redis comes only with the `cluster` extra.
            from threads.live.bridge import RedisBridge

            self._bridge = RedisBridge(redis_url, prefix, self._deliver)

    async def new_channel(self, prefix: str = "specific") -> str:
        return f"{prefix}.local!{uuid4().hex}"

    async def send(self, channel: str, message: Hint) -> None:
        if inbox := self._inboxes.get(channel):
            inbox.put(message)

    async def receive(self, channel: str) -> Hint:
        inbox = self._inbox(channel)
        try:
            while not inbox.hints:
                inbox.waiter = asyncio.get_running_loop().create_future()
                await inbox.waiter
            return inbox.hints.popleft()
        finally:
            inbox.waiter = None
            self._drop_if_unused(channel, inbox)

    async def group_add(self, group: str, channel: str) -> None:
        members = self._groups.setdefault(group, {})
        if self._bridge and not members:
            self._bridge.join(group)
        if channel not in members:
            members[channel] = self._inbox(channel)
            members[channel].groups += 1

    async def group_discard(self, group: str, channel: str) -> None:
        if inbox := self._groups.get(group, {}).pop(channel, None):
            inbox.groups -= 1
            self._drop_if_unused(channel, inbox)
            if not self._groups[group]:
                del self._groups[group]
                if self._bridge:
                    self._bridge.leave(group)

    async def group_send(self, group: str, message: Hint) -> None:
        self._deliver(group, message)
        if self._bridge:
            self._bridge.post(group, message)

    async def close(self) -> None:
        if self._bridge:
            await self._bridge.close()

    def _deliver(self, group: str, message: Hint) -> None:
        if members := self._groups.get(group):
            for inbox in members.values():
                inbox.put(message)

    def _inbox(self, channel: str) -> _Inbox:
        return self._inboxes.get(channel) or self._inboxes.setdefault(channel, _Inbox(self.capacity))

    def _drop_if_unused(self, channel: str, inbox: _Inbox) -> None:
        if not inbox.groups and inbox.waiter is None:
            self._inboxes.pop(channel, None)
