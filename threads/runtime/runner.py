"""Claims ready turns and runs each to its end, on a lease of its own."""

import logging
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from django.utils import timezone

from sessions_core.agent.loop import run_turn
from sessions_core.agent.titles import make_title
from sessions_core.leases import Closed
from sessions_core.model import Model, ModelError
from sessions_core.parts import text_of
from sessions_core.ports import Entry, Failure, Outcome, Superseded, TurnInput
from sessions_core.registry import Registry
from sessions_core.session import SessionStopped
from sessions_core.stream import Stream, StreamState
from sessions_core.tasks import Background
from threads.actions import turns
from threads.actions.threads import offer_title
from threads.log.change import changing
from threads.models import Thread
from threads.refusals import NotFound
from threads.runtime import metrics
from threads.runtime.journal import Journal, Pen, ReplyLost
from threads.runtime.lanes import PASSING_FAULTS
from threads.runtime.models import Models
from threads.runtime.storage import TurnRecorder, entries

logger = logging.getLogger(__name__)

INSTRUCTIONS = "You are a helpful assistant. Use Markdown where it helps."


@dataclass(frozen=True, slots=True)
class Job:
    claim: turns.Claim
    thread: Thread
    input: TurnInput


class Runner:
    def __init__(self, process_id: UUID, registry: Registry, journal: Journal, models: Models) -> None:
        self._process_id = process_id
        self._registry = registry
        self._journal = journal
        self._lanes = journal.lanes
        self._models = models
        self._accepting = True
        self._woken: Counter[str] = Counter()
        self._streams: dict[str, StreamState] = {}
        self._turns = Background()
        self._titles = Background()

    @property
    def threads(self) -> set[str]:
        """Those for which this process is running a turn, or is about to claim one."""
        return set(self._woken)

    def wake(self, thread_id: str) -> None:
        """A hint that the thread has a ready turn. The claim decides whether it does."""
        if self._accepting:
            self._woken[thread_id] += 1
            self._turns.start(self._serve(thread_id))

    def advance(self, thread_id: str, generation: int) -> None:
        if stream := self._streams.get(thread_id):
            stream.advance(generation)

    async def drain(self, seconds: float) -> None:
        self._accepting = False
        await self._turns.wait(seconds)
        await self._titles.cancel(1)

    async def abandon(self) -> None:
        await self._turns.cancel(1)

    async def _serve(self, thread_id: str) -> None:
        try:
            async with self._registry.open(thread_id) as session, session.working() as stream:
                self._streams[thread_id] = stream
                try:
                    model = self._models.for_chat()
                    if self._accepting and (job := await self._lanes.write(self._claim, thread_id, model)):
                        with metrics.turns_running.track_inprogress():
                            await self._run(job, stream)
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

    def _claim(self, thread_id: str, model: Model) -> Job | None:
        with changing(thread_id, wait=False) as change:
            if (claim := turns.claim_turn(change, self._process_id, model.name)) is None:
                return None
            history = entries(change.thread, change.thread.messages.branch().select_related("author"))
            created_at = change.thread.turns.values_list("created_at", flat=True).get(id=claim.turn_id)
        metrics.queue_wait.observe(max((timezone.now() - created_at).total_seconds(), 0))
        return Job(claim, change.thread, TurnInput(model, INSTRUCTIONS, history))

    async def _run(self, job: Job, state: StreamState) -> None:
        claim, answer = job.claim, job.input.history[-1]
        pen = Pen(self._journal, claim, answer.id, len(answer.parts))
        stream = Stream(claim.turn_id, claim.generation, answer.id, job.thread.plan)
        try:
            outcome = await state.run(stream, lambda: run_turn(job.input, TurnRecorder(pen)))
            await pen.confirm()
        except (Superseded, ReplyLost):
            # If the claim still stands, it was the session that stopped, and another must go on.
            if state.generation == claim.generation:
                with suppress(Superseded):
                    await pen.apply(turns.interrupt_turn)
            return
        except Exception:
            logger.exception("The turn %s of thread %s failed", claim.turn_id, claim.thread_id)
            outcome = Outcome("error", Failure("internal", "The server failed; its log has the cause."))
        with suppress(Superseded):
            await pen.apply(turns.finish_turn, outcome)
            if not job.thread.title and outcome.failure is None and self._accepting:
                self._titles.start(self._title(claim.thread_id, job.input.history[0]))

    async def _title(self, thread_id: str, prompt: Entry) -> None:
        try:
            async with self._registry.open(thread_id):
                title = await make_title(self._models.for_summaries(), text_of(prompt.parts))
                await self._lanes.write(offer_title, thread_id, title, prompt.id)
        except (NotFound, Closed):
            pass
        except ModelError as error:
            logger.warning("Thread %s gets no title yet: %s", thread_id, error)
