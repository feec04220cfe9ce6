"""The parts that a message is made of. They are plain dicts, stored and sent as they are."""

from collections.abc import Iterable
from typing import Literal, NotRequired, TypedDict

DeltaKind = Literal["text", "reasoning"]


class TextPart(TypedDict):
    type: DeltaKind
    text: str


class ToolCallPart(TypedDict):
    type: Literal["tool_call"]
    id: str
    name: str
    arguments: str
    """As the model wrote them, which may be no JSON."""
    signature: NotRequired[str]
    """Opaque state that a provider wants back with the call."""


class ToolResultPart(TypedDict):
    type: Literal["tool_result"]
    id: str
    name: str
    content: str
    is_error: bool


Part = TextPart | ToolCallPart | ToolResultPart


def text_of(parts: Iterable[Part]) -> str:
    return "".join(part["text"] for part in parts if part["type"] == "text")
