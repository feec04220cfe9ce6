"""Compacts a filling thread while it is idle, so that its next turn needn't wait for that."""

import logging

from sessions_core.agent import window
from sessions_core.agent.summaries import NothingToSummarize, fold_entries
from sessions_core.leases import Closed
from sessions_core.lifecycle import LifecycleEvent, State
from sessions_core.model import Model, ModelError
from sessions_core.ports import SummaryInput
from sessions_core.registry import Registry
from sessions_core.tasks import Background
from threads.actions.limits import check_quotas
from threads.actions.runs import permit_like
from threads.actions.summaries import compact_thread
from threads.log.transactions import reading
from threads.models import Thread
from threads.refusals import Refusal
from threads.runtime.lanes import PASSING_FAULTS
from threads.runtime.metering import MeteredModel
from threads.runtime.storage import Storage, existing, uncompacted

logger = logging.getLogger(__name__)


class IdleCompaction:
    """A subscriber of the bus."""

    def __init__(self, registry: Registry, storage: Storage) -> None:
        self._registry = registry
        self._storage = storage
        self._under_way: set[str] = set()
        self.work = Background()

    def __call__(self, event: LifecycleEvent) -> None:
        if event.state == State.IDLE and event.session.thread not in self._under_way:
            self._under_way.add(event.session.thread)
            self.work.start(self._compact(event.session.thread))

    async def _compact(self, thread_id: str) -> None:
        lanes = self._storage.lanes
        try:
            if due := await lanes.read(self._due, thread_id):
                model, source = due
                async with self._registry.open(thread_id):
                    summary = await fold_entries(model, source.previous, source.entries)
                    await lanes.write(compact_thread, thread_id, summary.through, summary.text, model.name)
        except (Refusal, Closed, NothingToSummarize):
            pass
        except (ModelError, *PASSING_FAULTS) as error:
            logger.warning("Thread %s was not compacted ahead of time: %s", thread_id, error)
        finally:
            self._under_way.discard(thread_id)

    def _due(self, thread_id: str) -> tuple[Model, SummaryInput] | None:
        """It runs as the thread's last turn did, if that one's person still may."""
        with reading():
            thread = existing(thread_id)
            if thread.status != Thread.Status.IDLE or thread.parent_id or not thread.context:
                return None
            size = thread.context["window"]
            if not size or thread.context["used"] < size * window.FILLING:
                return None
            last = thread.messages.branch().without_notes().select_related("turn").last()
            if last is None or (turn := last.turn) is None:
                return None
            check_quotas(turn.user_id)
            if (agent := permit_like(thread, turn, turn.user_id)).command:
                return None  # An ACP agent looks after its own window.
            previous, history = uncompacted(thread)
            older = history[: window.compactable(history, size * window.KEPT)]
            model, lanes = self._storage.models.for_summaries(agent), self._storage.lanes
            metered = MeteredModel(model, lanes, thread_id, turn.user_id, "compaction")
            return (metered, SummaryInput(previous, older)) if older else None
