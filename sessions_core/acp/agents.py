"""Which sessions hold which ACP agents."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sessions_core.acp.cut_off_calls import ask_before_resuming
from sessions_core.acp.spec import AgentSpec
from sessions_core.late_imports import import_in_thread
from sessions_core.leases import Leases
from sessions_core.ports import Outcome, Pause, Recorder, TurnInput
from sessions_core.session import Session

if TYPE_CHECKING:
    from sessions_core.acp.host import Host


@dataclass(frozen=True, slots=True)
class _Held:
    leases: AsyncExitStack
    hosts: dict[str, "Host"] = field(default_factory=dict)


class AcpAgents:
    """An agent starts with its first turn, and ends with the last session that has used it."""

    def __init__(self) -> None:
        self._leases: Leases[str, Host] = Leases(_load, lambda host: host.close())
        self._held: dict[Session, _Held] = {}

    @asynccontextmanager
    async def holding(self, session: Session) -> AsyncIterator[None]:
        """A session's service: it keeps the agents that it has used until it stops."""
        async with AsyncExitStack() as leases:
            self._held[session] = _Held(leases)
            try:
                yield
            finally:
                for host in self._held.pop(session).hosts.values():
                    host.leave(session.id.thread)

    async def run_turn(
        self, session: Session, spec: AgentSpec, turn: TurnInput, recorder: Recorder
    ) -> Outcome | Pause:
        """Cancelling this tells the agent to stop, and returns at once."""
        if ending := await ask_before_resuming(turn.history, recorder):
            return ending
        held = self._held[session]
        if spec.name not in held.hosts:
            held.hosts[spec.name] = await held.leases.enter_async_context(self._leases.lease(spec.name))
        return await held.hosts[spec.name].run_turn(spec, turn, recorder)

    async def close(self, seconds: float) -> list[str]:
        """End them all, and return the names of those that took too long."""
        return await self._leases.close(seconds)


async def _load(name: str) -> "Host":
    await import_in_thread("sessions_core.acp.host")
    from sessions_core.acp.host import Host

    return Host()
