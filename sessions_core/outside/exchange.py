"""One request to an agent, and all that it says of that session until it replies, in order."""

import asyncio
from dataclasses import dataclass, field
from typing import Any, TypeVar

from acp import schema
from pydantic import BaseModel, ValidationError

from sessions_core.outside.faults import GARBAGE, Fault, Lost
from sessions_core.ports import Answer

M = TypeVar("M", bound=BaseModel)

MOST_WAITING = 32
"""With this many messages unhandled, the agent's output is left in its pipe."""


@dataclass(frozen=True, slots=True)
class Update:
    params: dict[str, Any]


@dataclass(frozen=True, eq=False, slots=True)
class Permission:
    request: schema.RequestPermissionRequest
    choice: asyncio.Future[str | None] = field(default_factory=asyncio.Future)
    """An option's id, or None for no answer. It is cancelled if the agent takes the request back."""

    def settle(self, option_id: str | None) -> None:
        if not self.choice.done():
            self.choice.set_result(option_id)


@dataclass(frozen=True, slots=True)
class Reply:
    result: Any

    def read(self, shape: type[M]) -> M:
        try:
            return shape.model_validate(self.result)
        except ValidationError:
            raise Lost(f"{GARBAGE}, in place of a {shape.__name__}.") from None


Item = Update | Permission | Reply | asyncio.Future[Answer]


class Exchange:
    def __init__(self, thread_id: str, method: str, session_id: str | None) -> None:
        self.thread_id = thread_id
        self.method = method
        self.session_id = session_id
        self.replied = asyncio.Event()
        self.room = asyncio.Event()
        self.room.set()
        self._items: asyncio.Queue[Item | Fault] = asyncio.Queue()
        self._permissions: set[Permission] = set()
        self._listening = True

    def hears(self, session_id: object) -> bool:
        return self._listening and session_id is not None and session_id == self.session_id

    def put(self, item: Item | Fault) -> None:
        if self._listening:
            self._items.put_nowait(item)
            if self._items.qsize() >= MOST_WAITING:
                self.room.clear()

    async def permit(self, request: schema.RequestPermissionRequest) -> str | None:
        self._permissions.add(permission := Permission(request))
        self.put(permission)
        try:
            return await permission.choice
        except asyncio.CancelledError:
            self.put(permission)  # Its reader learns that it is no longer open.
            raise
        finally:
            self._permissions.remove(permission)

    async def next(self, seconds: float | None) -> Item:
        try:
            async with asyncio.timeout(seconds):
                item = await self._items.get()
        except TimeoutError:
            raise Lost(f"sent nothing for {seconds:g} seconds.") from None
        if self._items.qsize() < MOST_WAITING:
            self.room.set()
        if isinstance(item, Fault):
            raise item
        return item

    async def reply(self, seconds: float) -> Reply:
        """Passes over all that comes before it."""
        try:
            while not isinstance(item := await self.next(seconds), Reply):
                if isinstance(item, Permission):
                    item.settle(None)
            return item
        finally:
            self.close()

    def close(self) -> None:
        """Nobody reads on. What the agent still says is dropped, and what it asks is cancelled."""
        self._listening = False
        self.room.set()
        for permission in self._permissions:
            permission.settle(None)
