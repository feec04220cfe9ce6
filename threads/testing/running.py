"""The server's own runner, with all its database work on the test's connection."""

import asyncio
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast
from uuid import uuid4

from asgiref.sync import async_to_sync, sync_to_async
from django.test import TestCase

from sessions_core.acp import AcpAgents
from sessions_core.agent.summaries import Summarizer
from sessions_core.factory import SessionFactory
from sessions_core.lifecycle import Bus
from sessions_core.model import Model
from sessions_core.registry import Registry
from sessions_core.tasks import Background
from threads.log.frames import Commit, committed
from threads.runtime.hints import Hints
from threads.runtime.jobs import Jobs
from threads.runtime.journal import Journal
from threads.runtime.lanes import Lanes
from threads.runtime.runner import Runner
from threads.runtime.storage import Storage
from threads.subjects.announcing import in_place
from threads.testing.script import ScriptedCatalog

P = ParamSpec("P")
T = TypeVar("T")


class _CallersLanes:
    """Every lane is the Python thread that runs the test."""

    def __getattr__(self, lane: str) -> Callable[..., Any]:
        return sync_to_async(_as_if_committed)


def _as_if_committed(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    token = in_place.set(True)
    try:
        with TestCase.captureOnCommitCallbacks(execute=True):
            return work(*args, **kwargs)
    finally:
        in_place.reset(token)


@async_to_sync
async def run_turns(thread_id: str, model: Model) -> None:
    """Return once the thread is idle, or waits for a person."""
    lanes, models, hints = cast(Lanes, _CallersLanes()), ScriptedCatalog(model), Hints()
    journal, storage = Journal(lanes, hints.publish), Storage(lanes, models)
    registry = Registry(SessionFactory(storage.load, Bus(), [journal.saving]))
    summarizer = Summarizer(registry, storage)
    runner = Runner(Jobs(uuid4(), models), registry, journal, summarizer, storage, AcpAgents())
    soon = asyncio.get_running_loop().call_soon_threadsafe

    def hear(commit: Commit, **signal: Any) -> None:
        soon(hints.publish, commit)
        soon(runner.advance, commit.thread_id, commit.generation)
        if commit.turn_ready:
            soon(runner.wake, commit.thread_id)

    services = Background()
    services.start(journal.run())
    services.start(hints.run())
    committed.connect(hear)
    try:
        runner.wake(thread_id)
        await runner.finish()
    finally:
        committed.disconnect(hear)
        await runner.drain(0)
        await registry.shutdown(1)
        await services.cancel()
