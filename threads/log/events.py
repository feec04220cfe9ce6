"""Every event that the log stores, and its form on the wire.

To add one, write a class here and pass it to `Change.emit`. Its fields become the frame's, in their order.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar
from uuid import UUID

import orjson

from sessions_core.parts import DeltaKind, PlanEntry
from sessions_core.ports import Reason
from threads.log.frames import Frame, encode
from threads.log.shape_types import MemberShape
from threads.models.json_types import MessageError

DELTA = "message.delta"


@dataclass(frozen=True)
class ThreadEvent:
    type: ClassVar[str]

    def fields(self) -> Mapping[str, object]:
        return vars(self)

    def frame(self, thread_id: UUID | str, seq: int) -> Frame:
        return Frame(
            seq, self.type, encode({"type": self.type, "thread": thread_id, "seq": seq, **self.fields()})
        )


def delta_frame(thread_id: str, seq: int, id: str, part: int, kind: DeltaKind, text: str) -> Frame:
    """`message.delta` has no class, so that a token pays for no object on its way to a frame."""
    type = "message.delta"
    fields = {
        "type": type,
        "thread": thread_id,
        "seq": seq,
        "id": id,
        "part": part,
        "kind": kind,
        "text": text,
    }
    return Frame(seq, type, encode(fields))


@dataclass(frozen=True)
class MessageSaved(ThreadEvent):
    """What a feed that isn't lean gets for the next two. Only earlier versions stored it."""

    type = "message.saved"
    message: Mapping[str, object]


@dataclass(frozen=True)
class MessageAdded(ThreadEvent):
    type = "message.added"
    message: Mapping[str, object]


@dataclass(frozen=True)
class MessageChanged(ThreadEvent):
    type = "message.changed"
    id: UUID
    difference: Mapping[str, object]

    def fields(self) -> Mapping[str, object]:
        return {"id": self.id, **self.difference}


def without_signatures(frame: Frame) -> Frame:
    """The log keeps a call's signature, which is for its provider alone."""
    if frame.type != MessageChanged.type or '"signature":' not in frame.text:
        return frame
    event = orjson.loads(frame.text)
    for part in (
        *event.get("added", ()),
        *event.get("amended", ()),
        *event.get("fields", {}).get("parts", ()),
    ):
        part.pop("signature", None)
    return frame._replace(text=encode(event))


@dataclass(frozen=True)
class MessageRemoved(ThreadEvent):
    type = "message.removed"
    id: UUID


@dataclass(frozen=True)
class TurnStarted(ThreadEvent):
    type = "turn.started"
    turn: UUID


@dataclass(frozen=True)
class TurnFinished(ThreadEvent):
    type = "turn.finished"
    turn: UUID
    reason: Reason
    error: MessageError | None

    def fields(self) -> Mapping[str, object]:
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class PlanUpdated(ThreadEvent):
    type = "plan.updated"
    plan: list[PlanEntry]


@dataclass(frozen=True)
class ThreadUpdated(ThreadEvent):
    type = "thread.updated"
    changed: Mapping[str, object]
    """Those of `ShownFields` that have a new value."""

    def fields(self) -> Mapping[str, object]:
        return self.changed


@dataclass(frozen=True)
class MembersUpdated(ThreadEvent):
    type = "thread.updated"
    members: list[MemberShape]


@dataclass(frozen=True)
class LinkUpdated(ThreadEvent):
    type = "thread.updated"
    linked: bool
    link_signed_in: bool = False


@dataclass(frozen=True)
class MemberRemoved(ThreadEvent):
    type = "member.removed"
    username: str


@dataclass(frozen=True)
class BranchChanged(ThreadEvent):
    """Viewers get a new snapshot in its place."""

    type = "branch.changed"


@dataclass(frozen=True)
class ThreadRestored(ThreadEvent):
    """A viewer whose cursor is before it gets a new snapshot."""

    type = "thread.restored"


@dataclass(frozen=True)
class ThreadDeleted(ThreadEvent):
    type = "thread.deleted"
