"""What the JSON columns of threads and messages hold. Viewers get these values as they are."""

from typing import Literal, NotRequired, TypedDict


class QuestionChoice(TypedDict):
    id: str
    name: str
    kind: Literal["allow_once", "allow_always", "reject_once", "reject_always"]


class OpenQuestion(TypedDict):
    id: str
    kind: Literal["question", "approval"]
    call: str
    text: str
    options: list[str]
    digest: NotRequired[str]
    """Of the tool that an approval is asked for."""
    approvers: NotRequired[str]
    """The group whose members decide, in place of the thread's editors."""
    url: NotRequired[str]
    """Where `person` has to go before the call can run. An answer in words declines."""
    person: NotRequired[str]
    """The only one who can settle it."""
    outside: NotRequired[bool]
    """An ACP agent asks."""
    choices: NotRequired[list[QuestionChoice]]


class ContextFill(TypedDict):
    """In tokens."""

    used: int
    window: int | None


class Comparison(TypedDict):
    """Two models' answers to one prompt, of which nobody has kept one yet."""

    models: list[str]
    answers: list[str]
    """The ids of those that have begun, in the order of `models`."""


class Compaction(TypedDict):
    through: str
    position: int
    text: str


class Origin(TypedDict):
    """Where a fork was copied from. It gives no access to that thread, which may be gone."""

    thread: str
    message: str | None


class Aside(TypedDict):
    """Marks a note as an answer that was posted back from a fork."""

    model: str
    edited: bool


class MessageError(TypedDict):
    code: str
    detail: str
