"""Runs each ready turn until it ends or needs a person, on a lease of its own."""

import logging
from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace

from sessions_core.acp import AcpAgents
from sessions_core.agent.loop import run_turn
from sessions_core.agent.summaries import Summarizer
from sessions_core.agent.titles import make_title
from sessions_core.leases import Closed
from sessions_core.model import ModelError
from sessions_core.parts import text_of
from sessions_core.ports import Failure, Outcome, Pause, Superseded
from sessions_core.providers.pacing import pace
from sessions_core.registry import Registry
from sessions_core.seats import Asker, asker, working_for
from sessions_core.session import Session, SessionStopped
from sessions_core.stream import Stream, StreamState
from sessions_core.tasks import Background
from threads.actions import turns
from threads.actions.questions import pause_turn
from threads.actions.threads import offer_title
from threads.refusals import NotFound
from threads.runtime import metrics
from threads.runtime.jobs import Claimed, Job, Jobs
from threads.runtime.journal import Journal, TurnWriter
from threads.runtime.lanes import PASSING_FAULTS
from threads.runtime.recorder import TurnRecorder, summary_model
from threads.runtime.storage import Storage
from threads.runtime.toolsets import BrokenToolset
from threads.runtime.turn_call import TurnCall

logger = logging.getLogger(__name__)


class Runner:
    def __init__(
        self,
        jobs: Jobs,
        registry: Registry,
        journal: Journal,
        summarizer: Summarizer,
        storage: Storage,
        acp: AcpAgents,
    ) -> None:
        self._jobs = jobs
        self._registry = registry
        self._journal = journal
        self._lanes = journal.lanes
        self._summarizer = summarizer
        self._storage = storage
        self._acp = acp
        self._accepting = True
        self._woken: Counter[str] = Counter()
        self._streams: dict[str, StreamState] = {}
        self._turns = Background()
        self._titles = Background()

    @property
    def threads(self) -> set[str]:
        """Those for which this process is running a turn, or is about to claim one."""
        return set(self._woken)

    def wake(self, thread_id: str, person: Hashable = None) -> None:
        """A hint that the thread has a ready turn. The claim decides whether it does.

        It waits in the line of the person whose change made the turn ready.
        """
        if self._accepting:
            self._woken[thread_id] += 1
            self._turns.start(self._serve(thread_id, person))

    def advance(self, thread_id: str, generation: int) -> None:
        if stream := self._streams.get(thread_id):
            stream.advance(generation)

    async def finish(self) -> None:
        """Wait until no turn is running, nor any that the end of another has started."""
        while self._woken:
            await self._turns.wait()

    async def drain(self, seconds: float) -> None:
        self._accepting = False
        await self._turns.wait(seconds)
        await self._titles.cancel(1)

    async def abandon(self) -> None:
        await self._turns.cancel(1)

    async def _serve(self, thread_id: str, person: Hashable) -> None:
        asker.set(Asker(person))
        try:
            async with self._registry.open(thread_id) as session, session.working() as stream:
                self._streams[thread_id] = stream
                try:
                    if self._accepting and (claimed := await self._lanes.write(self._jobs.claim, thread_id)):
                        with working_for(claimed.user_id), metrics.turns_running.track_inprogress():
                            if job := await self._prepared(claimed):
                                await self._run(job, session)
                finally:
                    del self._streams[thread_id]
        except (NotFound, Closed, SessionStopped):
            pass
        except PASSING_FAULTS as fault:
            logger.info("The turn of thread %s waits for the next tick: %s", thread_id, fault)
        finally:
            self._woken[thread_id] -= 1
            if not self._woken[thread_id]:
                del self._woken[thread_id]

    async def _prepared(self, claimed: Claimed) -> Job | None:
        """A turn that can't be prepared fails. Left running, it would be taken over as if after a crash."""
        try:
            return await self._lanes.read(self._jobs.prepare, claimed)
        except PASSING_FAULTS:
            raise
        except Exception as error:
            logger.exception("The turn of thread %s could not be prepared", claimed.claim.thread_id)
            cause = str(error) if isinstance(error, BrokenToolset) else f"It raised {type(error).__name__}."
            failure = Failure(
                "internal", f"The turn could not be prepared. {cause} The server's log has more."
            )
        with suppress(Superseded):
            await TurnWriter(self._journal, claimed.claim, "").apply(
                turns.finish_turn, Outcome("error", failure)
            )
        return None

    async def _run(self, job: Job, session: Session) -> None:
        claim, answer = job.claim, job.input.history[-1]
        writer = TurnWriter(self._journal, claim, answer.id, len(answer.parts))
        try:
            outcome = await session.stream.run(
                Stream(claim.generation), lambda: self._work(job, session, writer)
            )
            await writer.confirm()
        except (Superseded, Closed):
            # If the claim still stands, it was the session that stopped, and another must go on.
            if session.stream.generation == claim.generation:
                with suppress(Superseded):
                    await writer.apply(turns.interrupt_turn)
            return
        except ModelError as error:
            outcome = Outcome("error", Failure(error.code, error.detail))
        except Exception:
            logger.exception("The turn %s of thread %s failed", claim.turn_id, claim.thread_id)
            outcome = Outcome("error", Failure("internal", "The server failed; its log has the cause."))
        with suppress(Superseded):
            if isinstance(outcome, Pause):
                await writer.apply(pause_turn, outcome)
                return
            await writer.apply(turns.finish_turn, outcome)
            if not job.thread.title and outcome.failure is None and self._accepting:
                self._titles.start(self._title(job))

    async def _work(self, job: Job, session: Session, writer: TurnWriter) -> Outcome | Pause:
        recorder = TurnRecorder(job, writer, self._lanes, self._summarizer, self._storage)
        call = TurnCall(
            job.claim.thread_id,
            job.input.call.username,
            in_thread=self._lanes.tools,
            writer=writer,
            session=session,
            registry=self._registry,
            lanes=self._lanes,
        )
        pace.set(writer.pace)
        history = await recorder.with_mentions(job.input.history)
        turn = replace(job.input, history=history, call=call)
        if job.acp:
            return await self._acp.run_turn(session, job.acp, turn, recorder)
        return await run_turn(turn, recorder)

    async def _title(self, job: Job) -> None:
        thread_id, history = job.claim.thread_id, job.input.history
        prompt = next((entry for entry in history if entry.is_prompt), history[0])
        asker.set(Asker(job.user_id))
        try:
            async with self._registry.open(thread_id):
                title = await make_title(summary_model(job, self._lanes, "title"), text_of(prompt.parts))
                await self._lanes.write(offer_title, thread_id, title, prompt.id)
        except (NotFound, Closed):
            pass
        except ModelError as error:
            logger.warning("Thread %s gets no title yet: %s", thread_id, error)
