"""Repairs whatever a lost hint left undone. Nothing depends on a hint arriving, only on the next tick."""

import asyncio
import sys
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q
from django.utils.module_loading import import_string

from sessions_core.registry import Registry
from threads import hooks
from threads.actions.completions import give_up_on_clients
from threads.actions.departures import departing
from threads.actions.purging import purge_deleted
from threads.actions.reindexing import completing
from threads.actions.retention import expire_threads
from threads.actions.sleeping import wake_due
from threads.actions.subagents import stop_abandoned
from threads.actions.turns import take_over
from threads.conf import conf
from threads.log.heads import read_heads
from threads.log.pruning import prune_events
from threads.log.transactions import checkpoint
from threads.models import Turn
from threads.models.prepared import Prepared
from threads.refusals import NotFound
from threads.runtime.chores import (
    SWEEP_SECONDS,
    TICK_SECONDS,
    Batches,
    Chore,
    WokenBatches,
    attempt,
    stepwise,
)
from threads.runtime.heartbeat import Heartbeat
from threads.runtime.lanes import PASSING_FAULTS, Lanes
from threads.runtime.live_sessions import list_sessions
from threads.runtime.runner import Runner
from threads.runtime.viewers import Follower, Viewers
from threads.users import UserId

HINT_SECONDS = 0.25
"""Time for a hint to arrive. Just after a commit, every streaming feed seems to have missed one."""

_ready_or_own = Prepared(
    lambda process: (
        Turn.objects.filter(Q(status=Turn.Status.READY) | Q(status=Turn.Status.RUNNING, owner=process))
        .order_by("ready_at")
        .values_list("thread_id", "id", "owner", "user_id", "thread__notice")
    )
)


async def every(seconds: float, *steps: Callable[[], Awaitable[None]]) -> None:
    while True:
        for step in steps:
            await attempt(step)
        await asyncio.sleep(seconds)


@dataclass(frozen=True)
class Tick:
    lanes: Lanes
    heartbeat: Heartbeat
    runner: Runner
    viewers: Viewers
    registry: Registry
    chores: Sequence[Chore]

    async def run(self) -> None:
        await asyncio.gather(
            every(TICK_SECONDS, self.beat),
            every(TICK_SECONDS, self.mend_turns),
            every(TICK_SECONDS, self.mend_feeds, self.check_credentials),
            every(TICK_SECONDS, self.checkpoint),
            *(chore.run() for chore in self.chores),
        )

    async def beat(self) -> None:
        await self.lanes.heartbeat(self.heartbeat.beat, *list_sessions(self.registry))

    async def mend_turns(self) -> None:
        """Take over the turns of the dead and those that this process dropped, and start the ready ones."""
        orphans = await self.lanes.heartbeat(self.heartbeat.orphans)
        for thread_id, turn_id, owner in await self.lanes.heartbeat(_unfinished, self.heartbeat.id):
            if str(thread_id) in self.runner.threads:
                continue
            if owner is None:
                self.runner.wake(str(thread_id))
            else:
                orphans.append((thread_id, turn_id, owner))
        for orphan in orphans:
            with suppress(NotFound, *PASSING_FAULTS):
                await self.lanes.heartbeat(take_over, *orphan)

    async def mend_feeds(self) -> None:
        """Abort turns that were stopped elsewhere, and wake feeds that missed their thread's last event."""
        followers, running = list(self.viewers.followers), self.runner.threads
        if not followers and not running:
            return
        heads = await self.lanes.read(read_heads, running | {follower.thread_id for follower in followers})
        gone = (sys.maxsize, sys.maxsize)
        for thread_id in running:
            self.runner.advance(thread_id, heads.get(thread_id, gone)[1])

        def is_behind(follower: Follower) -> bool:
            return follower.seq is None or follower.seq < heads.get(follower.thread_id, gone)[0]

        if behind := list(filter(is_behind, followers)):
            await asyncio.sleep(HINT_SECONDS)
            for follower in filter(is_behind, behind):
                await follower.catch_up()

    async def check_credentials(self) -> None:
        if admitted := dict(self.viewers.credentials):
            valid = await self.lanes.read(
                import_string(conf.THREADS_CREDENTIAL_CHECK), set(admitted.values())
            )
            for dismiss, credential in admitted.items():
                if credential not in valid:
                    await dismiss()

    async def checkpoint(self) -> None:
        await self.lanes.upkeep(checkpoint)


def all_chores(lanes: Lanes) -> list[Chore]:
    """The core's own, then the features'."""
    own = [
        Batches(work, TICK_SECONDS, lanes)
        for work in (wake_due, prune_events, purge_deleted, stepwise(completing))
    ]
    own += [WokenBatches(work, TICK_SECONDS, lanes) for work in (stop_abandoned, stepwise(departing))]
    own += [Batches(work, SWEEP_SECONDS, lanes) for work in (expire_threads, give_up_on_clients)]
    return [*own, *(make(lanes) for make in hooks.chores)]


def _unfinished(process_id: UUID) -> list[tuple[UUID, UUID, UUID | None]]:
    unfinished, waiting = [], Counter[UserId | None]()
    for thread_id, turn_id, owner, user_id, notice in _ready_or_own(process_id):
        if conf.AGENTSITE_USER_LIMITS and owner is None and notice:
            # It waits for a slot. Trying each of one user's long line would keep the lanes from the others.
            waiting[user_id] += 1
            if waiting[user_id] > conf.AGENTSITE_TURNS_AT_ONCE:
                continue
        unfinished.append((thread_id, turn_id, owner))
    return unfinished
