"""A stand-in for whatever hosts the core, with a gate at every step that can be slow."""

import asyncio
from collections import defaultdict
from contextlib import asynccontextmanager

from sessions_core.factory import SessionFactory
from sessions_core.lifecycle import Bus
from sessions_core.ports import Entry, Profile
from sessions_core.registry import Registry


async def settle():
    """Let every task run until it waits for a gate. The core does no I/O, so no clock is involved."""
    for _ in range(60):
        await asyncio.sleep(0)


async def begin(work):
    """Start `work`, and let it get as far as it can."""
    task = asyncio.create_task(work)
    await settle()
    return task


def entry(id, role, text, author=None):
    return Entry(id, role, [{"type": "text", "text": text}], author)


class Gate:
    """Open until it is shut."""

    def __init__(self):
        self._shut = False
        self._waiters = []

    def shut(self):
        self._shut = True

    def open(self, error=None):
        """Let everyone through, or fail those who are waiting."""
        self._shut = False
        waiters, self._waiters = self._waiters, []
        for waiter in waiters:
            if not waiter.done():
                waiter.set_result(error)

    async def cross(self):
        if self._shut:
            self._waiters.append(waiter := asyncio.get_running_loop().create_future())
            if error := await waiter:
                raise error


class Holder:
    """A task that holds a lease until it is told to let go."""

    def __init__(self, registry, thread):
        self.thread = thread
        self.session = None
        self.leaving = asyncio.Event()
        self.task = asyncio.create_task(self._hold(registry))

    async def release(self):
        self.leaving.set()
        await settle()

    async def cancel(self):
        self.task.cancel()
        await settle()

    async def _hold(self, registry):
        async with registry.open(self.thread) as self.session:
            await self.leaving.wait()


class Host:
    """`steps` lists each load, start and save as it happens. Gates are looked up by thread."""

    def __init__(self):
        self.loading, self.starting, self.saving = (defaultdict(Gate) for _ in range(3))
        self.steps = []
        self.events = []
        self.holders = []
        self.bus = Bus()
        self.bus.subscribe(self.events.append)
        self.factory = SessionFactory(self._load, self.bus, [self._service])
        self.registry = Registry(self.factory)

    async def hold(self, thread="t"):
        self.holders.append(holder := Holder(self.registry, thread))
        await settle()
        return holder

    def refs(self):
        return {session.id.thread: refs for session, refs in self.registry.live()}

    def states(self, thread="t"):
        return [event.state for event in self.events if event.session.thread == thread]

    def running(self):
        states = {event.session: event.state for event in self.events}
        return [id for id, state in states.items() if state != "stopped"]

    async def let_go(self):
        for gates in (self.loading, self.starting, self.saving):
            for gate in gates.values():
                gate.open()
        for holder in self.holders:
            holder.leaving.set()
        await asyncio.gather(*(holder.task for holder in self.holders), return_exceptions=True)
        await settle()

    async def _load(self, thread):
        self.steps.append(f"load {thread}")
        await self.loading[thread].cross()
        return Profile("helper")

    @asynccontextmanager
    async def _service(self, session):
        thread = session.id.thread
        await self.starting[thread].cross()
        self.steps.append(f"start {thread}")
        yield
        await self.saving[thread].cross()
        self.steps.append(f"save {thread}")


class Notes:
    """A `Recorder` that keeps what it is given."""

    def __init__(self):
        self.writes = []

    def write(self, delta):
        self.writes.append((delta.kind, delta.text))

    async def notice(self, text):
        self.writes.append(("notice", text))

    @property
    def text(self):
        return "".join(text for kind, text in self.writes if kind == "text")
