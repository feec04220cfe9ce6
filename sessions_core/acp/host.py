"""One ACP agent in this server process: the process that takes its turns, and those on their way out."""

import asyncio
import logging
from collections.abc import Coroutine
from dataclasses import replace

from sessions_core.acp.faults import Fault, Lost
from sessions_core.acp.process import Process
from sessions_core.acp.spec import AgentSpec
from sessions_core.acp.turn import run_acp_turn
from sessions_core.ports import Failure, Outcome, Recorder, TurnInput
from sessions_core.tasks import Background

logger = logging.getLogger(__name__)


class Host:
    def __init__(self) -> None:
        self._processes: list[Process] = []
        self._settling: dict[str, asyncio.Task[None]] = {}
        self._background = Background()

    async def run_turn(self, spec: AgentSpec, turn: TurnInput, recorder: Recorder) -> Outcome:
        thread_id = turn.call.thread_id
        if settling := self._settling.get(thread_id):
            await asyncio.wait([settling])
        if any(process.is_busy_with(thread_id) for process in self._processes):
            turn = replace(turn, bookmark=None)  # A retired process may still be writing to that session.
        process = self._process(spec)
        try:
            with process.in_use():
                try:
                    return await run_acp_turn(process, spec, turn, recorder)
                finally:
                    if process.is_busy_with(thread_id):
                        self._settle(thread_id, process.cancel(thread_id))
        except Fault as fault:
            if isinstance(fault, Lost):
                await process.retire()
            failure = Failure("agent_failed", process.explain(fault))
            logger.warning("Thread %s: %r", thread_id, failure.detail)
            return Outcome("error", failure)

    def leave(self, thread_id: str) -> None:
        """The thread's session here has stopped, so the agent may unload what it can load again."""
        if self._processes:
            self._settle(thread_id, _put_away(self._processes[-1], thread_id, self._settling.get(thread_id)))

    async def close(self) -> None:
        for process in self._processes:
            process.close()
        await self._background.wait()

    def _process(self, spec: AgentSpec) -> Process:
        if self._processes and (current := self._processes[-1]).usable:
            if current.spec == spec:
                return current
            self._background.start(current.retire())
        self._processes = [*(old for old in self._processes if not old.gone), Process(spec, self._background)]
        return self._processes[-1]

    def _settle(self, thread_id: str, work: Coroutine[None, None, None]) -> None:
        """The thread's next turn waits for this, so that it never hears what was meant for the last."""

        def forget(task: asyncio.Task[None]) -> None:
            if self._settling.get(thread_id) is task:
                del self._settling[thread_id]

        self._settling[thread_id] = self._background.start(work)
        self._settling[thread_id].add_done_callback(forget)


async def _put_away(process: Process, thread_id: str, after: asyncio.Task[None] | None) -> None:
    if after:
        await asyncio.wait([after])
    if process.usable and process.loads:
        await process.put_away(thread_id)
