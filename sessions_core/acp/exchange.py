"""One request to an agent, and all that it says of that session until it replies, in order."""

import asyncio
import json
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from acp import schema
from pydantic import BaseModel, ValidationError

from sessions_core.acp.faults import GARBAGE, Fault, Lost
from sessions_core.ports import Answer

M = TypeVar("M", bound=BaseModel)

WAITING_CHARACTERS = 32_000_000
"""Of one session's unhandled messages. They can't be left in the pipe, which other sessions share."""


@dataclass(frozen=True, slots=True)
class Update:
    text: str
    """Its params as JSON, which while it waits takes a fraction of the memory."""

    @classmethod
    def of(cls, params: dict[str, Any]) -> Self:
        return cls(json.dumps(params, ensure_ascii=False))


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
        self.has_work = False
        """The agent has answered in part, or has begun to act."""
        self._items: asyncio.Queue[tuple[Item | Fault, int]] = asyncio.Queue()
        self._waiting_characters = 0
        self._permissions: set[Permission] = set()
        self._listening = True

    @property
    def listening(self) -> bool:
        return self._listening

    def hears(self, session_id: object) -> bool:
        return self._listening and session_id is not None and session_id == self.session_id

    def put(self, item: Item | Fault) -> None:
        if not self._listening:
            return
        self._items.put_nowait((item, size := _size(item)))
        self._waiting_characters += size
        if self._waiting_characters > WAITING_CHARACTERS:
            self._items.put_nowait((Fault("sent far more than could be stored in time, and was stopped."), 0))
            self.close()

    async def permit(self, request: schema.RequestPermissionRequest) -> str | None:
        self.has_work = True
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
        await asyncio.sleep(0)  # Or a backlog would keep the event loop to itself.
        try:
            async with asyncio.timeout(seconds):
                item, size = await self._items.get()
        except TimeoutError:
            raise Lost(f"sent nothing for {seconds:g} seconds.") from None
        self._waiting_characters -= size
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
        """What the agent still says is dropped, and what it asks is cancelled."""
        self._listening = False
        for permission in self._permissions:
            permission.settle(None)


def _size(item: Item | Fault) -> int:
    match item:
        case Update():
            return len(item.text)
        case Permission():
            return len(item.request.model_dump_json())
        case _:
            return 0
