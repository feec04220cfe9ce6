"""All that `sessions_core` knows of storage. Whoever hosts it implements these protocols."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from sessions_core.model import Delta, Model, Usage
from sessions_core.parts import Part

Reason = Literal["end_turn", "max_tokens", "max_steps", "refusal", "cancelled", "interrupted", "error"]


class Superseded(Exception):
    """The thread has moved on since these inputs were read, so their result is refused."""


@dataclass(frozen=True, slots=True)
class Profile:
    """What a session learns of its thread when it loads."""

    agent: str
    model: str
    generation: int = 0


class Loader(Protocol):
    async def __call__(self, thread_id: str, /) -> Profile: ...


@dataclass(frozen=True, slots=True)
class Entry:
    """A stored message, as far as a model cares."""

    id: str
    role: Literal["user", "assistant"]
    parts: Sequence[Part]
    author: str | None = None
    """Set where several people share the thread."""


@dataclass(frozen=True, slots=True)
class TurnInput:
    """A copy of all that a turn starts from, taken when it was claimed."""

    model: Model
    instructions: str
    history: Sequence[Entry]


@dataclass(frozen=True, slots=True)
class Failure:
    code: str
    detail: str


@dataclass(frozen=True, slots=True)
class Outcome:
    reason: Reason
    failure: Failure | None = None
    usage: Usage = field(default_factory=Usage)


class Recorder(Protocol):
    """One turn's writes. They are stored in the order of the calls, and shown only once stored."""

    def write(self, delta: Delta, /) -> None:
        """Add to the answer, without waiting."""

    async def notice(self, text: str, /) -> None:
        """Say why nothing is arriving; an empty text takes that back."""


@dataclass(frozen=True, slots=True)
class Summary:
    text: str
    through: str


@dataclass(frozen=True, slots=True)
class SummaryInput:
    model: Model
    previous: Summary | None
    entries: Sequence[Entry]
    """The finished messages that `previous` doesn't cover."""


class SummaryStore(Protocol):
    async def read(self, thread_id: str, /) -> SummaryInput: ...

    async def store(self, thread_id: str, summary: Summary, model: str, /) -> Summary:
        """Return what is stored for that message, or raise `Superseded` if it has left the branch."""
