"""All that `sessions_core` knows of storage. Whoever hosts it implements these protocols."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal, Protocol

from sessions_core.model import Delta, Image, Model, Usage
from sessions_core.options import Options
from sessions_core.parts import AttachmentShape, Mention, Part, PlanEntry, ToolCallPart
from sessions_core.tools.tool import Call, Tool

Reason = Literal["end_turn", "max_tokens", "max_steps", "refusal", "cancelled", "interrupted", "error"]

REQUEST_FILE_BYTES = 14 * 2**20
"""As Base64, this stays within the smallest request that a provider allows."""


class Superseded(Exception):
    """The thread has moved on since these inputs were read, so their result is refused."""


@dataclass(frozen=True, slots=True)
class Profile:
    """What a session learns of its thread when it loads."""

    agent: str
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
class Day:
    """When an answer was begun, by the calendar of the person who asked for it."""

    date: date
    zone: str
    is_personal: bool
    """False where the site's zone stands in for theirs."""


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
    day: Day | None = None
    """Only an answer has one."""
    is_note: bool = False
    """A user's message to the other people, which asks nothing of the model."""

    @property
    def is_prompt(self) -> bool:
        return self.role == "user" and not self.is_note


@dataclass(frozen=True, slots=True)
class Summary:
    text: str
    through: str


@dataclass(frozen=True, slots=True)
class Bookmark:
    """An ACP agent's own session for a thread, and how far along the branch it has seen."""

    agent: str
    """A digest of what runs, and where."""
    session: str
    through: str
    instructions: str
    """A digest of those that it was last told."""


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
    bookmark: Bookmark | None = None
    attended: bool = True
    """Whether a person could answer a question."""
    options: Options = field(default_factory=Options)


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
    output: object = None
    """The answer's JSON, where the turn has a schema and the answer fits it."""


@dataclass(frozen=True, slots=True)
class Choice:
    """One of an ACP agent's own answers to its request for permission."""

    id: str
    name: str
    kind: Literal["allow_once", "allow_always", "reject_once", "reject_always"]


@dataclass(frozen=True, slots=True)
class Question:
    kind: Literal["question", "approval"]
    call_id: str
    text: str
    options: Sequence[str]
    choices: Sequence[Choice] = ()
    """Their ids are answers too."""
    digest: str = ""
    """Of the tool that an approval is asked for."""
    url: str = ""
    """Where the turn's own person has to go. Nobody else can settle such a question."""


@dataclass(frozen=True, slots=True)
class Hold:
    """Calls of one step that ask nobody. They wait until a time, or else for a program to send results."""

    call_ids: Sequence[str]
    until: datetime | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    by: str


@dataclass(frozen=True, slots=True)
class Pause:
    """The turn has to wait. Once it is resumed, the loop is run again, perhaps elsewhere."""

    cause: Question | Hold
    usage: Usage = field(default_factory=Usage)


class Recorder(Protocol):
    """One turn's writes. They are stored in the order of the calls, and shown only once stored.

    A `write` must not overlap any other call but `answer`.
    """

    def write(self, delta: Delta, /) -> None:
        """Add to the answer, without waiting."""

    async def notice(self, text: str, /) -> None:
        """Say why nothing is arriving; an empty text takes that back."""

    async def add(self, parts: Sequence[Part], /) -> None:
        """Add calls or results to the answer, and return once they are stored."""

    async def store_file(self, name: str, content: bytes, /) -> AttachmentShape:
        """Store a tool's file, or raise `ToolError`. It joins the thread with the result that names it."""

    async def load_images(self, ids: Sequence[str], /) -> Mapping[str, Image]:
        """What a model can take of these files of the thread, without those that are missing."""

    async def amend(self, call: ToolCallPart, /) -> None:
        """Give a stored call this name and these arguments."""

    async def plan(self, entries: list[PlanEntry], /) -> None:
        """Replace the thread's checklist."""

    async def ask(self, question: Question, /) -> None:
        """Open a question and keep the turn, for an asker whose state can't be stored as a `Pause` needs."""

    async def answer(self) -> Answer:
        """Wait until a person has answered that question. The turn may go on writing meanwhile."""

    async def withdraw(self) -> None:
        """Close that question unanswered. The end of the turn does so too."""

    async def set_bookmark(self, bookmark: Bookmark | None, /) -> None:
        """Store what the next turn gets as its `bookmark`."""

    async def summarize(self) -> str:
        """A summary of the thread's finished messages, which stands in for none of them."""

    async def steer(self, used: Usage, /) -> Sequence[Entry]:
        """The prompts that join the turn now, if any, followed by the new answer to write.

        Another person's prompt ends the turn instead, having used this much, and raises `Superseded`.
        """

    async def compact(self, previous: Summary | None, older: Sequence[Entry], /) -> Summary:
        """Make and store the summary that stands for these from now on."""


@dataclass(frozen=True, slots=True)
class SummaryInput:
    previous: Summary | None
    entries: Sequence[Entry]
    """The messages that `previous` doesn't cover."""
    provisional: bool = False
    """The last of them waits for a person, and will go on."""


class SummaryStore(Protocol):
    async def read(self, thread_id: str, /) -> SummaryInput: ...

    async def store(self, thread_id: str, summary: Summary, model: str, provisional: bool, /) -> Summary:
        """Return what is stored for that message, or raise `Superseded` if it has left the branch."""
