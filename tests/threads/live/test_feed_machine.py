"""Whatever the layer drops, repeats or reorders, a viewer sees the log in order and ends up current."""

import asyncio
from collections import deque
from contextlib import nullcontext
from types import SimpleNamespace
from unittest import mock

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from tests.support.stored import Running, age_events, new_thread
from tests.support.viewer import Viewer, look
from threads.actions.prompts import IfBusy, cancel, prompt
from threads.actions.threads import rename_thread
from threads.live.feed import Feed
from threads.live.layer import HintLayer
from threads.log.frames import committed
from threads.log.pruning import prune_events
from threads.models import Turn
from threads.runtime.lanes import Lanes
from threads.runtime.tick import Tick
from threads.runtime.viewers import Viewers


class HandFedLayer(HintLayer):
    """Delivers only what is put into `inbox`."""

    def __init__(self):
        super().__init__()
        self.inbox = deque()
        self.drained = False

    async def send(self, channel, message):
        self.inbox.append(message)

    async def receive(self, channel):
        self.drained = not self.inbox
        return self.inbox.popleft() if self.inbox else {"type": "events", "frames": ()}


class FeedMachine(RuleBasedStateMachine):
    def __init__(self, user):
        super().__init__()
        self.user, self.thread = user, new_thread(user)
        self.hints, self.running, self.viewer = [], None, Viewer()
        self.loop, self.layer = asyncio.Runner(), HandFedLayer()
        self.runtime = SimpleNamespace(
            lanes=Lanes(), viewers=Viewers(), registry=SimpleNamespace(open=nullcontext)
        )
        self.runtime.disk = SimpleNamespace(full=False)
        committed.connect(self.hear)
        self.connect(None)

    def hear(self, commit, **signal):
        self.hints.append({"type": "events", "frames": commit.frames, "whole": commit.whole})

    def connect(self, after):
        with mock.patch("threads.live.feed.hint_layer", return_value=self.layer):
            self.feed = Feed(self.runtime, self.thread, self.user.pk, after)
        self.batches = self.feed.batches()
        self.drain()

    def drain(self):
        async def read():
            self.layer.drained = False
            while not self.layer.drained:
                self.viewer.read(await anext(self.batches))

        self.loop.run(read())

    def disconnect(self):
        async def close():
            await self.batches.aclose()

        self.loop.run(close())

    @rule(if_busy=st.sampled_from([IfBusy.QUEUE, IfBusy.INTERRUPT]))
    def prompt(self, if_busy):
        prompt(self.thread, self.user, "Hi", if_busy=if_busy)

    @rule(text=st.text("ab", min_size=1, max_size=2))
    def stream(self, text):
        if Turn.objects.filter(thread_id=self.thread, status=Turn.Status.READY).exists():
            self.running = Running(self.thread)
        if self.running and hasattr(commit := self.running.say(text), "frames"):
            self.hear(commit)

    @rule()
    def cancel(self):
        cancel(self.thread, self.user)

    @rule(title=st.sampled_from("AB"))
    def rename(self, title):
        rename_thread(self.thread, self.user, title)

    @rule()
    def prune(self):
        age_events(self.thread)
        prune_events()

    @precondition(lambda self: self.hints)
    @rule(picks=st.lists(st.integers(0, 5), min_size=1, max_size=4))
    def deliver_any_recent_hints_in_any_order(self, picks):
        hints = [self.hints[-1 - pick % len(self.hints)] for pick in picks]
        self.layer.inbox.extend(hints)
        self.drain()
        assert all(frame.seq <= self.viewer.seq for hint in hints for frame in hint["frames"])

    @rule(resumes=st.booleans(), same_lease=st.booleans())
    def reopen(self, resumes, same_lease):
        after = self.viewer.seq if resumes else None
        if same_lease:
            self.loop.run(self.feed.restart(after))
            self.drain()
        else:
            self.disconnect()
            self.connect(after)
        self.assert_current()

    @rule()
    def tick(self):
        idle = SimpleNamespace(threads=set())
        self.loop.run(Tick(self.runtime.lanes, None, idle, self.runtime.viewers, list, None).mend_feeds())
        self.drain()
        self.assert_current()

    def assert_current(self):
        self.viewer.assert_equals(look(self.thread, self.user))

    def teardown(self):
        try:
            self.tick()
        finally:
            committed.disconnect(self.hear)
            self.disconnect()
            self.loop.run(self.runtime.lanes.aclose(5))
            self.loop.close()


def test_a_feed_over_an_unreliable_layer_shows_the_log_in_order(transactional_db, owner):
    # Twenty-four steps make fewer messages than a page holds, so that snapshots compare whole.
    run_state_machine_as_test(
        lambda: FeedMachine(owner),
        settings=settings(
            max_examples=30,
            stateful_step_count=24,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
