"""Compacts a filling thread while it is idle, so that its next turn needn't wait for that."""

import logging

from sessions_core.agent import window
from sessions_core.agent.summaries import NothingToSummarize, fold_entries
from sessions_core.leases import Closed
from sessions_core.lifecycle import LifecycleEvent, State
from sessions_core.model import ModelError
from sessions_core.ports import SummaryInput
from sessions_core.registry import Registry
from sessions_core.tasks import Background
from threads.actions.summaries import compact_thread
from threads.log.transactions import reading
from threads.models import Agent, Thread
from threads.refusals import NotFound
from threads.runtime.lanes import PASSING_FAULTS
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
                async with self._registry.open(thread_id):
                    summary = await fold_entries(due.model, due.previous, due.entries)
                    await lanes.write(
                        compact_thread, thread_id, summary.through, summary.text, due.model.name
                    )
        except (NotFound, Closed, NothingToSummarize):
            pass
        except (ModelError, *PASSING_FAULTS) as error:
            logger.warning("Thread %s was not compacted ahead of time: %s", thread_id, error)
        finally:
            self._under_way.discard(thread_id)

    def _due(self, thread_id: str) -> SummaryInput | None:
        with reading():
            thread = existing(thread_id)
            if thread.status != Thread.Status.IDLE or thread.parent_id or not thread.context:
                return None
            size = thread.context["window"]
            if not size or thread.context["used"] < size * window.FILLING:
                return None
            if Agent.objects.filter(name=thread.agent).exclude(command="").exists():
                return None  # An outside agent looks after its own window.
            previous, history = uncompacted(thread)
            older = history[: window.compactable(history, size * window.KEPT)]
            return SummaryInput(self._storage.summary_model(thread), previous, older) if older else None
