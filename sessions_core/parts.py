"""The parts that a message is made of. They are plain dicts, stored and sent as they are."""

from collections.abc import Iterable
from typing import Literal, NotRequired, TypedDict

DeltaKind = Literal["text", "reasoning"]

UNASKED = "unasked"
"""Begins the id of a call that the site made, for a model that can't make any."""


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
    approved_by: NotRequired[str]
    child: NotRequired[str]
    """The thread of the subagent that it started."""


class AttachmentShape(TypedDict):
    """A stored file, as a prompt or a tool's result names it."""

    id: str
    name: str
    size: int
    kind: str
    media_type: str
    note: str | None
    """Why a model gets only part of it, or none."""


class SourceShape(TypedDict):
    """It has either `url`, or `file` and `page`."""

    n: int
    """Counts from 1 through the messages that the model sees."""
    title: str
    text: str
    url: NotRequired[str]
    file: NotRequired[str]
    page: NotRequired[int | None]


class ToolResultPart(TypedDict):
    type: Literal["tool_result"]
    id: str
    name: str
    content: str
    is_error: bool
    files: NotRequired[list[AttachmentShape]]
    sources: NotRequired[list[SourceShape]]
    answered_by: NotRequired[str]
    cut_off: NotRequired[bool]
    """The turn ended first, so nobody knows whether the tool ran."""


class NoticePart(TypedDict):
    """Tells the reader what was given up for this answer. The model never gets its text."""

    type: Literal["notice"]
    text: str
    misfit: NotRequired[str]
    """Why the text before it doesn't fit the turn's schema. The model is told this, and asked again."""


Part = TextPart | ToolCallPart | ToolResultPart | NoticePart


class Mention(TypedDict):
    thread: str
    title: str
    summary: str | None
    """None until the prompt's turn starts; empty where there is none to be had."""


class PlanEntry(TypedDict):
    content: str
    status: str
    """`pending`, `in_progress` or `completed`."""


def is_unasked(calls: Iterable[ToolCallPart]) -> bool:
    return any(call["id"].startswith(UNASKED) for call in calls)


def result_files(parts: Iterable[Part]) -> list[AttachmentShape]:
    return [file for part in parts if part["type"] == "tool_result" for file in part.get("files", ())]


def sources_of(parts: Iterable[Part]) -> list[SourceShape]:
    return [source for part in parts if part["type"] == "tool_result" for source in part.get("sources", ())]


def text_of(parts: Iterable[Part]) -> str:
    return "".join(part["text"] for part in parts if part["type"] == "text")


def passages_of(parts: Iterable[Part]) -> list[str]:
    """The texts before, between and after the tool calls. `text_of` runs them together."""
    passages = [""]
    for part in parts:
        if part["type"] == "text":
            passages[-1] += part["text"]
        elif part["type"] == "tool_call" or "misfit" in part:
            passages.append("")
    return [passage for passage in passages if passage.strip()]


def prose_of(parts: Iterable[Part]) -> str:
    return "\n\n".join(passages_of(parts))
