"""The types of what `shapes` builds."""

from typing import NotRequired, TypedDict

from sessions_core.parts import AttachmentShape, Mention, Part, PlanEntry
from threads.models.json_types import (
    Aside,
    Compaction,
    Comparison,
    ContextFill,
    MessageError,
    OpenQuestion,
    Origin,
)


class ShownFields(TypedDict):
    """The fields of a thread that a snapshot holds and events keep current."""

    title: str
    preview: str
    status: str
    notice: str
    plan: list[PlanEntry]
    question: OpenQuestion | None
    wakes_at: str | None
    agent: str
    model: str | None
    comparison: Comparison | None
    project: str | None
    parent: str | None
    origin: Origin | None
    context: ContextFill | None
    compaction: Compaction | None
    allowed_tools: list[str]


class ThreadShape(ShownFields):
    id: str
    seq: int
    role: str
    pinned: bool
    archived: bool
    unread: bool
    created_at: str | None
    active_at: str | None


class MemberShape(TypedDict):
    username: str
    role: str
    from_project: NotRequired[bool]
    from_group: NotRequired[bool]
    direct_role: NotRequired[str]


class LinkShape(TypedDict):
    linked: bool
    link_signed_in: bool


class MessageHead(TypedDict):
    """All of a message but what it says."""

    id: str
    parent: str | None
    position: int | None
    version: int
    versions: int
    turn: str | None
    role: str
    author: str | None
    status: str
    mentions: list[Mention]
    attachments: list[AttachmentShape]
    note: bool
    steers: bool
    error: MessageError | None
    ending: str | None
    output: object
    aside: Aside | None
    model: str | None
    client_id: str | None
    created_at: str | None


class MessageShape(MessageHead):
    text: str
    parts: list[Part]


class SummaryShape(TypedDict):
    text: str
    through: str
    created_at: str | None
