"""All that `sessions_core` knows of storage. Whoever hosts it implements these protocols."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from sessions_core.model import Delta, Image, Model, Usage
from sessions_core.parts import Mention, Part
from sessions_core.tools.tool import Call, Tool

Reason = Literal["end_turn", "max_tokens", "max_steps", "refusal", "cancelled", "interrupted", "error"]


class Superseded(Exception):
    """The thread has moved on since these inputs were read, so their result is refused."""


@dataclass(frozen=True, slots=True)
class Profile:
    """What a session learns of its thread when it loads."""

    agent: str
    model: str
    generation: int = 0
    workspace: str = ""


class Loader(Protocol):
    async def __call__(self, thread_id: str, /) -> Profile: ...


@dataclass(frozen=True, slots=True)
class File:
    """What a model can take of an attachment. `note` says why that is not all of it."""

    name: str
    text: str = ""
    image: Image | None = None
    note: str = ""


@dataclass(frozen=True, slots=True)
class Entry:
    """A stored message, as far as a model cares."""

    id: str
    role: Literal["user", "assistant"]
    parts: Sequence[Part]
    author: str | None = None
    """Set where several people share the thread."""
    mentions: Sequence[Mention] = ()
    files: Sequence[File] = ()


@dataclass(frozen=True, slots=True)
class Summary:
    text: str
    through: str


@dataclass(frozen=True, slots=True)
class TurnInput:
    """A copy of all that a turn starts from, taken when it was claimed."""

    model: Model
    instructions: str
    history: Sequence[Entry]
    summary: Summary | None = None
    """Stands for the messages before `history`."""
    tools: Sequence[Tool] = ()
    call: Call = field(default_factory=lambda: Call("", None))
    temperature: float | None = None
    max_tokens: int | None = None
    max_steps: int = 25


@dataclass(frozen=True, slots=True)
class Failure:
    code: str
    detail: str


@dataclass(frozen=True, slots=True)
class Fill:
    """How many tokens of the model's window the conversation takes."""

    used: int
    window: int | None


@dataclass(frozen=True, slots=True)
class Outcome:
    reason: Reason
    failure: Failure | None = None
    usage: Usage = field(default_factory=Usage)
    fill: Fill | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Question:
    kind: Literal["question", "approval"]
    call_id: str
    text: str
    options: Sequence[str]


@dataclass(frozen=True, slots=True)
class Pause:
    """The turn needs a person. Once the answer is stored, the loop is run again, perhaps elsewhere."""

    question: Question
    usage: Usage = field(default_factory=Usage)


class Recorder(Protocol):
    """One turn's writes. They are stored in the order of the calls, and shown only once stored."""

    def write(self, delta: Delta, /) -> None:
        """Add to the answer, without waiting."""

    async def notice(self, text: str, /) -> None:
        """Say why nothing is arriving; an empty text takes that back."""

    async def add(self, parts: Sequence[Part], /) -> None:
        """Add calls or results to the answer, and return once they are stored."""

    async def steer(self) -> Sequence[Entry]:
        """The prompts that join the turn now, if any, followed by the new answer to write."""

    async def compact(self, previous: Summary | None, older: Sequence[Entry], /) -> Summary:
        """Make and store the summary that stands for these from now on."""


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
