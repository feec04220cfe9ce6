"""`LEAK_CYCLES=1000 pytest -s tests/faults/test_leaks.py` is the long run, and prints its figures."""

import asyncio
import gc
import os
import threading
from collections import Counter

import psutil
from channels.layers import get_channel_layer

from agentsite.accounts.credentials import of_token
from agentsite.accounts.models import Token
from tests.support.live import Tab, eventually
from threads.live.sse import _events

CYCLES = int(os.environ.get("LEAK_CYCLES", 100))
HALF = CYCLES // 2
WARM_UP = 10
SPENT_CURSORS = 8 * 200
"""sqlite3 keeps a weak reference to each cursor, and clears them every 200 on each lane's connection."""


async def cycle(live, owner, credential):
    """A new thread is opened in a tab and as an event stream, prompted, answered and closed."""
    thread, tab = await live.thread(owner), Tab(owner, credential)
    await tab.socket.connect()
    await tab.open(thread)
    stream = _events(live.runtime, thread, owner.pk, credential, None)
    assert '"snapshot"' in await anext(stream)
    (await live.answering(tab, thread)).finish()
    await tab.sees_idle(thread)
    await stream.aclose()
    await tab.leave()
    live.model.calls.clear()


async def fill_lanes(live):
    """A lane starts its threads, and they their connections, only on demand."""
    await eventually(lambda: live.runtime.models.warm.await_count)
    for lane, count in ((live.runtime.lanes.read, 2), (live.runtime.lanes.write._lane, 3)):
        together = threading.Barrier(count, timeout=10)

        def work(together=together):
            together.wait()
            return Token.objects.exists()

        await asyncio.gather(*(lane(work) for _ in range(count)))


def held(live):
    return {
        "tasks": len(asyncio.all_tasks()),
        "sessions": len(live.refs()),
        "feeds": len(live.runtime.viewers.followers),
        "credentials": len(live.runtime.viewers.credentials),
        "groups": len(get_channel_layer()._groups),
        "channels": len(get_channel_layer()._inboxes),
    }


def objects():
    gc.collect()
    # asyncio keeps cancelled timers, each with its context, until about a hundred have gathered.
    cancelled = [timer for timer in asyncio.get_running_loop()._scheduled if timer.cancelled()]
    spent = {id(kept) for timer in cancelled for kept in (timer, timer._context)}
    return Counter(type(found).__qualname__ for found in gc.get_objects() if id(found) not in spent)


async def test_open_prompt_close_cycles_leave_nothing_behind(live, owner):
    credential = of_token((await live.do(lambda: Token.find(Token.issue(owner)))).pk)
    await fill_lanes(live)
    process, base = psutil.Process(), held(live)

    async def after(cycles):
        for _ in range(cycles):
            await cycle(live, owner, credential)
        await eventually(lambda: all(count <= base[name] for name, count in held(live).items()))
        return objects(), threading.active_count(), process.num_fds(), process.memory_info().rss / 2**20

    objects_before, threads_before, files_before, memory_before = await after(WARM_UP)
    objects_midway, *_ = await after(HALF)
    objects_after, threads_after, files_after, memory_after = await after(HALF)
    # A leak grows in both halves. A cache of the interpreter's, refilled at some moment, grows in one.
    grown = ((objects_midway - objects_before) & (objects_after - objects_midway)).most_common(5)
    print(f"{CYCLES} cycles: RSS {memory_before:.1f} to {memory_after:.1f} MiB; gained in each half: {grown}")
    assert threads_after <= threads_before
    assert files_after <= files_before
    assert all(count < (SPENT_CURSORS if kind == "ReferenceType" else HALF / 2) for kind, count in grown)
