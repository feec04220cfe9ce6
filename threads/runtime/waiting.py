"""Waits for a thread to reach some state, whichever process brings it there."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from threads.runtime.hints import thread_group
from threads.runtime.lanes import PASSING_FAULTS, Lanes
from threads.runtime.layers import hint_layer

T = TypeVar("T")

RECHECK_SECONDS = 2.0


async def wait_for_change(lanes: Lanes, thread_id: str, check: Callable[[], T | None]) -> T:
    """Run `check` on a lane until it gives something: after each hint but a delta, and now and then."""
    layer, group = hint_layer(), thread_group(thread_id)
    channel = await layer.new_channel()
    await layer.group_add(group, channel)
    try:
        while True:
            with suppress(*PASSING_FAULTS):
                if (found := await lanes.read(check)) is not None:
                    return found
            with suppress(TimeoutError):
                async with asyncio.timeout(RECHECK_SECONDS):
                    while (frames := (await layer.receive(channel)).get("frames", ())) is not None:
                        if any(kind != "message.delta" for _seq, kind, _text in frames):
                            break
    finally:
        await layer.group_discard(group, channel)
