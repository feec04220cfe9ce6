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
    outside: NotRequired[bool]
    """An ACP agent asks."""
    choices: NotRequired[list[QuestionChoice]]


class ContextFill(TypedDict):
    """In tokens."""

    used: int
    window: int | None


class Compaction(TypedDict):
    through: str
    position: int
    text: str


class MessageError(TypedDict):
    code: str
    detail: str
