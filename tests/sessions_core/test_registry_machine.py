"""The registry keeps its promises whatever the order of events."""

import asyncio
from collections import Counter

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from sessions_core.leases import Closed
from sessions_core.session import SessionStopped
from tests.sessions_core.host import Holder, Host, settle

threads = st.sampled_from("ab")
steps = st.sampled_from(["loading", "starting", "saving"])
picks = st.integers(0, 7)
# A rule may leave the loop in mid-step, so that the next one lands between two callbacks.
passes = st.sampled_from([40, 40, 0, 1, 2, 3, 5])


class RegistryMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.loop = asyncio.new_event_loop()
        self.host = Host()
        self.commands = []
        self.closed = False
        self.settled = True

    def act(self, action, passes):
        async def run():
            action()
            for _ in range(passes):
                await asyncio.sleep(0)

        self.loop.run_until_complete(run())
        self.settled = passes == 40

    def holders(self):
        return [holder for holder in self.host.holders if not holder.task.done()]

    @initialize(gates=st.lists(st.tuples(steps, threads), max_size=3))
    def shut_some_gates(self, gates):
        for step, thread in gates:
            self.shut(step, thread)

    @rule(step=steps, thread=threads)
    def shut(self, step, thread):
        getattr(self.host, step)[thread].shut()

    @rule(step=steps, thread=threads, fail=st.booleans(), passes=passes)
    def pass_or_fail(self, step, thread, fail, passes):
        self.act(lambda: getattr(self.host, step)[thread].open(OSError() if fail else None), passes)

    @rule(thread=threads, passes=passes)
    def open(self, thread, passes):
        self.act(lambda: self.host.holders.append(Holder(self.host.registry, thread)), passes)

    @precondition(holders)
    @rule(pick=picks, cancel=st.booleans(), passes=passes)
    def release_or_cancel(self, pick, cancel, passes):
        holder = self.holders()[pick % len(self.holders())]
        holder.leaving.set()
        self.act(holder.task.cancel if cancel else lambda: None, passes)

    @precondition(lambda self: self.host.running())
    @rule(pick=picks, passes=passes)
    def stop(self, pick, passes):
        running = self.host.running()
        self.command(self.host.bus.stop(running[pick % len(running)]), passes)

    @precondition(lambda self: len(self.host.holders) > 3)
    @rule(passes=passes)
    def shutdown(self, passes):
        self.closed = True
        self.command(self.host.registry.shutdown(60), passes)

    def command(self, work, passes):
        self.act(lambda: self.commands.append(asyncio.create_task(work)), passes)

    @invariant()
    def a_thread_has_at_most_one_session(self):
        assert set(Counter(id.thread for id in self.host.running()).values()) <= {1}

    @precondition(lambda self: self.settled)
    @invariant()
    def refs_are_the_unreleased_leases(self):
        held = Counter(h.session for h in self.holders() if h.session and not h.leaving.is_set())
        usable = {session: refs for session, refs in held.items() if session.state == "started"}
        assert dict(self.host.registry.live()) == usable
        assert not (self.closed and usable)

    def teardown(self):
        try:
            self.loop.run_until_complete(asyncio.wait_for(self.drain(), 10))
            assert asyncio.all_tasks(self.loop) == set()
        finally:
            self.loop.close()
        assert (self.host.refs(), self.host.running()) == ({}, [])
        for task in (holder.task for holder in self.host.holders if not holder.task.cancelled()):
            assert isinstance(task.exception(), OSError | Closed | SessionStopped | None)

    async def drain(self):
        await self.host.let_go()
        await asyncio.gather(*self.commands)
        await settle()


TestRegistryInAnyOrder = RegistryMachine.TestCase
TestRegistryInAnyOrder.settings = settings(
    derandomize=True, database=None, deadline=None, max_examples=100, stateful_step_count=40
)
