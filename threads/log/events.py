"""Every event that the log stores, and its form on the wire.

To add one, write a class here and pass it to `Change.emit`. Its fields become the frame's, in their order.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar
from uuid import UUID

from sessions_core.parts import DeltaKind, PlanEntry
from sessions_core.ports import Reason
from threads.log.frames import Frame, encode
from threads.log.shape_types import MemberShape, MessageShape
from threads.models.json_types import MessageError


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
    type = "message.saved"
    message: MessageShape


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
