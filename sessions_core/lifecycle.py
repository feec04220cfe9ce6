"""The in-process bus on which sessions announce each step, and are told to stop."""

import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum

from sessions_core.ids import SessionId

logger = logging.getLogger(__name__)


class State(StrEnum):
    STARTING = "starting"
    STARTED = "started"
    BUSY = "busy"
    IDLE = "idle"
    STOPPING = "stopping"
    STOPPED = "stopped"


@dataclass(frozen=True, slots=True)
class LifecycleEvent:
    session: SessionId
    state: State


Subscriber = Callable[[LifecycleEvent], None]


class Bus:
    """Subscribers hear every event in order. One that raises harms neither the session nor the others."""

    def __init__(self) -> None:
        self._subscribers: list[Subscriber] = []
        self._stoppers: dict[SessionId, Callable[[], Awaitable[None]]] = {}

    def subscribe(self, subscriber: Subscriber) -> None:
        self._subscribers.append(subscriber)

    def announce(self, event: LifecycleEvent) -> None:
        for subscriber in self._subscribers:
            try:
                subscriber(event)
            except Exception:
                logger.exception("A subscriber failed on %s of session %s", event.state, event.session)

    @contextmanager
    def obeying(self, session: SessionId, stop: Callable[[], Awaitable[None]]) -> Iterator[None]:
        self._stoppers[session] = stop
        try:
            yield
        finally:
            del self._stoppers[session]

    async def stop(self, session: SessionId) -> None:
        """Return once that session has stopped; at once if it isn't running."""
        if stop := self._stoppers.get(session):
            await stop()
