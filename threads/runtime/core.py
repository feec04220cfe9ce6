"""Wires the parts of the runtime together, and starts and stops them in order."""

import asyncio
import contextvars
import logging
from collections.abc import Hashable
from contextlib import suppress
from typing import Any, TypeVar

from django.db import ProgrammingError
from django.utils.translation import gettext as _

from sessions_core.acp import AcpAgents
from sessions_core.agent.summaries import NothingToSummarize, Summarizer
from sessions_core.factory import SessionFactory
from sessions_core.leases import Closed
from sessions_core.lifecycle import Bus
from sessions_core.model import ModelError
from sessions_core.ports import Summary, Superseded
from sessions_core.registry import Registry
from sessions_core.seats import asker
from sessions_core.session import Service
from sessions_core.tasks import Background
from sessions_core.workspace import Workspaces
from threads.log.frames import Commit, committed
from threads.models import Role
from threads.refusals import Conflict, ModelFailed, Unavailable
from threads.runtime import metrics
from threads.runtime.catalog import ModelCatalog
from threads.runtime.chores import Chore
from threads.runtime.compaction import IdleCompaction
from threads.runtime.disk_watch import DiskWatch
from threads.runtime.heartbeat import Heartbeat
from threads.runtime.hints import Hints
from threads.runtime.jobs import Jobs
from threads.runtime.journal import Journal
from threads.runtime.lanes import PASSING_FAULTS, Lanes
from threads.runtime.layers import close_layer
from threads.runtime.live_sessions import describe
from threads.runtime.presence import Presence
from threads.runtime.runner import Runner
from threads.runtime.storage import Storage
from threads.runtime.tick import Tick, all_chores
from threads.runtime.toolsets import report_problems
from threads.runtime.viewers import Viewers
from threads.users import UserId

logger = logging.getLogger(__name__)

C = TypeVar("C", bound=Chore)

HAND_OVER_SECONDS = 3.0
WARM_AFTER_SECONDS = 1.0


class Runtime:
    def __init__(self, models: ModelCatalog) -> None:
        self._loop = asyncio.get_running_loop()
        self._services = Background()
        self.models = models
        self.lanes = Lanes()
        self.hints = Hints()
        self.presence = Presence(self.hints, self.lanes)
        self.drained = asyncio.Event()
        """Set once no turn will end in this process any more."""
        self.viewers = Viewers()
        self.heartbeat = Heartbeat()
        self.bus = Bus()
        self.journal = Journal(self.lanes, self.hints.publish, self.viewers.by_thread)
        self._storage = storage = Storage(self.lanes, models)
        self.workspaces = Workspaces()
        self.acp = AcpAgents()
        services: list[Service] = [
            lambda session: self.workspaces.open(session.profile.workspace),
            self.acp.holding,
            self.journal.saving,
        ]
        self.registry = Registry(SessionFactory(storage.load, self.bus, services))
        self._summarizer = Summarizer(self.registry, storage)
        self.compaction = IdleCompaction(self.registry, storage)
        self.bus.subscribe(self.compaction)
        jobs = Jobs(self.heartbeat.id, models)
        self.runner = Runner(jobs, self.registry, self.journal, self._summarizer, storage, self.acp)
        self.disk = DiskWatch(self.lanes, self.viewers)
        self.chores = [self.disk, *all_chores(self.lanes)]
        self.tick = Tick(self.lanes, self.heartbeat, self.runner, self.viewers, self.registry, self.chores)

    async def start(self) -> None:
        # Before any claim: the turns of a process that has no heartbeat are anyone's to take.
        # The tables may be missing too, until `migrate` has run.
        with suppress(*PASSING_FAULTS, ProgrammingError):
            await self.tick.beat()
        committed.connect(self._hear)
        for service in (self.journal.run(), self.hints.run(), self.tick.run(), self._warm()):
            self._services.start(service)
        self._services.start(self.hints.run_lists())
        self._services.start(self.presence.run())

    async def stop(self, grace_seconds: float) -> None:
        await self.runner.drain(grace_seconds)
        self.drained.set()
        await self.registry.shutdown(HAND_OVER_SECONDS)
        await asyncio.gather(
            self.runner.abandon(),
            self.compaction.work.cancel(1),
            self.workspaces.close(2),
            self.acp.close(2),
        )
        committed.disconnect(self._hear)
        await self._services.cancel(1)
        await asyncio.gather(*(chore.aclose() for chore in self.chores))
        await close_layer()
        with suppress(TimeoutError, *PASSING_FAULTS):
            await asyncio.wait_for(self.lanes.heartbeat(self.heartbeat.leave), 1)
        await asyncio.gather(self.models.aclose(), self.lanes.aclose(1))

    async def summarize(self, thread_id: str, user_id: UserId) -> Summary:
        model = await self.lanes.read(self._storage.summary_model, thread_id, user_id, Role.EDITOR)
        try:
            return await self._summarizer.summarize(thread_id, model)
        except NothingToSummarize:
            raise Conflict(_("This thread has nothing to summarize yet.")) from None
        except Superseded:
            raise Conflict(_("The thread changed its branch meanwhile. Ask again.")) from None
        except ModelError as error:
            raise ModelFailed(error.detail) from None
        except Closed:
            raise Unavailable(_("The server is stopping. Try again in a moment.")) from None

    def chore(self, kind: type[C]) -> C:
        return next(chore for chore in self.chores if isinstance(chore, kind))

    def wake(self, kind: type[Chore]) -> None:
        """From any thread."""
        for chore in self.chores:
            if isinstance(chore, kind):
                with suppress(RuntimeError):  # The loop has closed.
                    self._loop.call_soon_threadsafe(chore.wake, context=contextvars.Context())

    def live_sessions(self) -> list[dict[str, Any]]:
        return [describe(*held) for held in self.registry.live()]

    async def _warm(self) -> None:
        """Imports hold the interpreter's lock, so the first requests go first. A turn loads what it needs."""
        await asyncio.sleep(WARM_AFTER_SECONDS)
        await self.lanes.upkeep(report_problems)
        await self.models.warm()

    def _hear(self, commit: Commit, **signal: Any) -> None:
        with suppress(RuntimeError):  # The loop has closed; the next process's tick will find the change.
            self._loop.call_soon_threadsafe(
                self._act_on, commit, asker.get().person, context=contextvars.Context()
            )

    def _act_on(self, commit: Commit, person: Hashable) -> None:
        self.hints.publish(commit)
        self.runner.advance(commit.thread_id, commit.generation)
        if commit.turn_ready:
            self.runner.wake(commit.thread_id, person)
        metrics.count_finished(commit)
