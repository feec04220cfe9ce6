from dataclasses import dataclass
from typing import Self
from uuid import UUID

from uuid_utils.compat import uuid7


@dataclass(frozen=True, slots=True)
class SessionId:
    """Names one boot of a thread, as `agent:uuid7:thread`. The agent's name may hold colons."""

    agent: str
    boot: UUID
    thread: str

    def __post_init__(self) -> None:
        if not self.thread or ":" in self.thread:
            raise ValueError(f"A thread's id is not empty and holds no colon: {self.thread!r}")

    def __str__(self) -> str:
        return f"{self.agent}:{self.boot}:{self.thread}"

    @classmethod
    def new(cls, agent: str, thread: str) -> Self:
        return cls(agent, uuid7(), thread)

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            agent, boot, thread = text.rsplit(":", 2)
            return cls(agent, UUID(boot), thread)
        except ValueError:
            raise ValueError(f"Not a session id: {text!r}") from None
