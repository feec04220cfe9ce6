from collections.abc import Sequence

from sessions_core.lifecycle import Bus
from sessions_core.ports import Loader
from sessions_core.session import Service, Session
from sessions_core.tasks import Background


class SessionFactory:
    """Makes every session, whether for a tab, a turn, a summary or a subagent."""

    def __init__(self, load: Loader, bus: Bus, services: Sequence[Service] = ()) -> None:
        self.bus = bus
        self._load = load
        self._services = services
        self._running = Background()

    async def start(self, thread_id: str) -> Session:
        """Return a session that has started. One whose start fails has stopped by the time this raises."""
        session = Session(thread_id, await self._load(thread_id), self.bus, self._services)
        running = self._running.start(session.run())
        try:
            await session.started()
        except BaseException:
            running.cancel()
            raise
        return session
