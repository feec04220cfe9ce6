"""One live boot of a thread."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, contextmanager

from sessions_core.ids import SessionId
from sessions_core.lifecycle import Bus, LifecycleEvent, State
from sessions_core.ports import Profile
from sessions_core.stream import StreamState

logger = logging.getLogger(__name__)

Service = Callable[["Session"], AbstractAsyncContextManager[object]]
"""Something that a session enters while it starts and leaves while it stops."""


class SessionStopped(Exception):
    pass


class Session:
    """Goes `starting → started ⇄ busy/idle → stopping → stopped` exactly once, announcing each step."""

    def __init__(self, thread_id: str, profile: Profile, bus: Bus, services: Sequence[Service] = ()) -> None:
        self.id = SessionId.new(profile.agent, thread_id)
        self.profile = profile
        self.state = State.STARTING
        self.stream = StreamState(profile.generation)
        self._bus = bus
        self._services = services
        self._children: list[SessionId] = []
        self._working = asyncio.Lock()
        self._ran = False
        loop = asyncio.get_running_loop()
        self._started: asyncio.Future[Exception | None] = loop.create_future()
        self._stop_asked: asyncio.Future[None] = loop.create_future()
        self._stopped: asyncio.Future[None] = loop.create_future()

    async def run(self) -> None:
        if self._ran:
            raise RuntimeError(f"Session {self.id} has already run.")
        self._ran = True
        failure: Exception = SessionStopped(str(self.id))
        with self._bus.obeying(self.id, self._stop):
            try:
                await self._live()
            except Exception as error:
                failure = error
                if self._started.done():
                    logger.exception("Session %s failed to stop cleanly", self.id)
            finally:
                self._enter(State.STOPPED)
                self._stopped.set_result(None)
                if not self._started.done():
                    self._started.set_result(failure)

    async def started(self) -> None:
        """Return after `started`, or raise what kept the session from it."""
        if failure := await asyncio.shield(self._started):
            raise failure

    @asynccontextmanager
    async def working(self) -> AsyncIterator[StreamState]:
        """Be busy. The next turn waits here until the last one has closed its request."""
        async with self._working:
            if self._stop_asked.done():
                raise SessionStopped(str(self.id))
            self._enter(State.BUSY)
            try:
                yield self.stream
            finally:
                if self.state == State.BUSY:
                    self._enter(State.IDLE)

    @contextmanager
    def parenting(self, child: "Session") -> Iterator[None]:
        """While inside, stopping this session stops the child first."""
        self._children.append(child.id)
        try:
            yield
        finally:
            self._children.remove(child.id)

    async def _live(self) -> None:
        self._enter(State.STARTING)
        async with AsyncExitStack() as services:
            for service in self._services:
                await services.enter_async_context(service(self))
            if not self._stop_asked.done():
                self._enter(State.STARTED)
                self._started.set_result(None)
                await asyncio.shield(self._stop_asked)
            self._enter(State.STOPPING)
            await asyncio.gather(*map(self._bus.stop, self._children))
            self.stream.close()
            await self._working.acquire()
            self._working.release()

    async def _stop(self) -> None:
        if not self._stop_asked.done():
            self._stop_asked.set_result(None)
        await asyncio.shield(self._stopped)

    def _enter(self, state: State) -> None:
        self.state = state
        logger.debug("Session %s is %s", self.id, state)
        self._bus.announce(LifecycleEvent(self.id, state))
