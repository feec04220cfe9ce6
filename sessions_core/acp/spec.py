from dataclasses import dataclass, field
from functools import cached_property

from sessions_core.scrubbing import Scrubber
from sessions_core.secrecy import secrets_among

SILENCE_SECONDS = 600


@dataclass(frozen=True)
class AgentSpec:
    """How to run an ACP agent. Equal specs can share a process."""

    name: str
    command: tuple[str, ...]
    folder: str
    env: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    silence_seconds: float = field(default=SILENCE_SECONDS, compare=False)
    problem: str = ""
    """Why it can't be started as it is set up."""

    @cached_property
    def scrub(self) -> Scrubber:
        return Scrubber(secrets_among(self.env))
