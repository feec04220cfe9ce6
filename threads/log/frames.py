"""Frames are encoded once, where they are made, and travel as text from there to every viewer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

import orjson
from django.dispatch import Signal

from threads.users import UserId


class Frame(NamedTuple):
    seq: int | None
    type: str
    text: str


def encode(fields: Mapping[str, Any]) -> str:
    return orjson.dumps(fields).decode()


def frame(type: str, thread_id: UUID | str | None, seq: int | None = None, /, **fields: Any) -> Frame:
    numbered = {} if seq is None else {"seq": seq}
    return Frame(seq, type, encode({"type": type, "thread": thread_id, **numbered, **fields}))


@dataclass(frozen=True, slots=True)
class Commit:
    """What one transaction did to one thread."""

    thread_id: str
    generation: int
    frames: Sequence[Frame]
    sidebar: Sequence[tuple[UserId, Frame]] = ()
    """Unstored hints, each for one user."""
    turn_ready: bool = False
    whole: Sequence[Frame] = ()
    """A `message.saved` for those of `frames` whose message was small and at hand."""


committed = Signal()
"""Sent with `commit` once a change is durable, on the thread that made it."""
