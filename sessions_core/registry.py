"""The live sessions of this process."""

import logging
from contextlib import AbstractAsyncContextManager

from sessions_core.factory import SessionFactory
from sessions_core.ids import SessionId
from sessions_core.leases import Leases
from sessions_core.lifecycle import LifecycleEvent, State
from sessions_core.session import Session

logger = logging.getLogger(__name__)


class Registry:
    """Keeps one session for each thread that anyone holds a lease on, and none for any other."""

    def __init__(self, factory: SessionFactory) -> None:
        self._bus = factory.bus
        self._leases: Leases[str, Session] = Leases(factory.start, lambda session: self._bus.stop(session.id))
        self._unstopped: set[SessionId] = set()
        self._bus.subscribe(self._follow)

    def open(self, thread_id: str) -> AbstractAsyncContextManager[Session]:
        """A lease: the only way to a session."""
        return self._leases.lease(thread_id)

    def live(self) -> list[tuple[Session, int]]:
        """Each session with its ref count, for diagnosis."""
        return self._leases.held()

    async def shutdown(self, seconds: float) -> None:
        """Refuse new sessions, and stop the rest side by side."""
        late = await self._leases.close(seconds)
        for id in self._unstopped:
            logger.warning(
                "Agent %s on thread %s (boot %s) did not stop in time", id.agent, id.thread, id.boot
            )
        for thread in set(late) - {id.thread for id in self._unstopped}:
            logger.warning("Thread %s was still loading at shutdown", thread)

    def _follow(self, event: LifecycleEvent) -> None:
        if event.state == State.STARTING:
            self._unstopped.add(event.session)
        elif event.state == State.STOPPING:
            self._leases.evict(event.session.thread, lambda session: session.id == event.session)
        elif event.state == State.STOPPED:
            self._unstopped.discard(event.session)
