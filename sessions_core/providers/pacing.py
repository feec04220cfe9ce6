"""When a model's response is read on."""

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import ContextVar

LARGE_READ_BYTES = 8_192

pace = ContextVar[Callable[[], Awaitable[None]] | None]("pace", default=None)
"""Set by a task that can't pass tokens on at once anyway. It returns when more of them are of use."""


async def pause_after(data: bytes) -> None:
    """Reading several tokens costs little more than reading one, so let them collect.

    After a large read more is probably waiting, and reading that would not give other tasks a turn.
    """
    if len(data) >= LARGE_READ_BYTES:
        await asyncio.sleep(0)
    elif wanted := pace.get():
        await wanted()
