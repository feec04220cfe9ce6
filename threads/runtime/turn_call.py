from dataclasses import dataclass

from sessions_core.registry import Registry
from sessions_core.session import Session
from sessions_core.tools import Call
from threads.runtime.journal import TurnWriter
from threads.runtime.lanes import Lanes


@dataclass(frozen=True, kw_only=True)
class TurnCall(Call):
    """What the built-in tools need of the turn that calls them."""

    writer: TurnWriter
    session: Session
    registry: Registry
    lanes: Lanes
