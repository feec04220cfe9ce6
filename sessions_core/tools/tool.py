import asyncio
import hashlib
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from sessions_core.model import ToolSpec
from sessions_core.tools.result import ToolResult


class Policy(StrEnum):
    ALLOW = "allow"
    CONFIRM = "confirm"
    DENY = "deny"


def strictest(*policies: str) -> Policy:
    return max(map(Policy, policies), key=list(Policy).index)


class ToolError(Exception):
    """A call failed. Its text goes to the model and onto the call's card."""


class Ask(Exception):
    """Raised by a tool whose result is a person's answer."""

    def __init__(self, text: str, options: list[str]) -> None:
        super().__init__(text)
        self.text = text
        self.options = options


class Visit(Exception):
    """Raised by a tool that has done nothing, and can run once the turn's own person has been to a URL."""

    def __init__(self, text: str, url: str) -> None:
        super().__init__(text)
        self.text = text
        self.url = url


class Suspend(Exception):
    """Raised by a tool whose result comes later: at a time, or else from the program that prompted."""

    def __init__(self, until: datetime | None = None) -> None:
        super().__init__(until)
        self.until = until


@dataclass(frozen=True)
class Call:
    """Where a call was made, and on whose prompt."""

    thread_id: str
    username: str | None
    id: str = ""
    in_thread: Callable[[Callable[[], Any]], Awaitable[Any]] = field(default=asyncio.to_thread, repr=False)
    result_characters: int = 50_000
    """A longer result is cut."""


@dataclass(frozen=True, slots=True)
class Approval:
    """One call needs leave because of its arguments. So it is given once, and never for always."""

    question: str
    refusal: str
    """What the model is told where nobody can be asked."""
    from_outside: bool = False
    """People outside the thread are asked, so it need not be attended."""


@dataclass(frozen=True, slots=True)
class Tool:
    spec: ToolSpec
    run: Callable[[dict[str, Any], Call], Awaitable[str | ToolResult]]
    policy: Policy = Policy.ALLOW
    seconds: float = 60
    repeatable: bool = False
    """Running it twice does no harm, so a call that was cut off may be made again unasked."""
    only_stricter: bool = False
    """An agent may make its policy stricter, but not looser."""
    unasked: bool = False
    """A model that can't call tools gets its result for each prompt, which is given as `query`."""
    caveat: str = ""
    """What it can't do in this thread. The readers are told once."""
    approval: Callable[[dict[str, Any], Call], Awaitable[Approval | None]] | None = None
    """Says whether one call needs a person's leave, whatever the policy. It may raise `ToolError`."""

    @property
    def digest(self) -> str:
        """Changes with whatever the model is told of it."""
        described = json.dumps([self.spec.description, self.spec.parameters], sort_keys=True)
        return hashlib.sha256(described.encode()).hexdigest()[:16]
