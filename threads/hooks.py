"""Where features plug into the core. Each adds to these lists from its own `hooks` module."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from uuid import UUID

    from django.contrib.auth.base_user import AbstractBaseUser
    from django.core.files.uploadedfile import UploadedFile

    from sessions_core.model import Usage
    from sessions_core.parts import AttachmentShape
    from sessions_core.ports import Reason
    from sessions_core.tools import Tool
    from threads.log.change import Change
    from threads.models import Agent, Message, Thread, Turn
    from threads.runtime.chores import Chore
    from threads.runtime.lanes import Lanes
    from threads.users import UserId


@dataclass(frozen=True, slots=True)
class TurnEnd:
    change: Change
    turn: Turn
    answer: Message
    reason: Reason | None
    """None if the turn waits. If it waits for a person, the thread has the question."""
    used: Usage | None
    """The tokens reported since the turn was last claimed. None if it wasn't running, or keeps running."""


@dataclass(frozen=True, slots=True)
class FileStore:
    save: Callable[[Lanes, UserId | None, str, bytes], Awaitable[AttachmentShape]]
    """Stores a name and its bytes, for the person whose turn it is. It may raise a `Refusal`."""
    hand_over: Callable[[Thread, Sequence[AttachmentShape]], None]
    """Gives saved files to a thread, in the transaction that stores the result that names them."""


turn_ended: list[Callable[[TurnEnd], None]] = []
"""Each is called in the transaction that finishes a turn or makes it wait, and so once for each."""

chores: list[Callable[[Lanes], Chore]] = []
"""Every process calls each of these at its start, and runs the chore until the process stops."""

toolsets: list[Callable[[Agent | None, Thread | None], Iterable[Tool]]] = []
"""Each gives an agent's tools in a thread. With no thread, it gives every tool that the agent could get.

Of two tools with one name, the later wins.
"""

# What the core has to ask a feature.

turn_checks: list[Callable[[int], None]] = []
"""Each gets the id of a person for whom a model is about to work, and may raise a `Refusal`."""

thread_fields: dict[str, Callable[[UUID | str, AbstractBaseUser, Any], None]] = {}
"""Sets that field of a thread for a person, before the thread is locked."""

prompt_fields: dict[str, Callable[[Thread, int, Sequence[object]], Any]] = {}
"""Turns the ids that a prompt's author sent into the value of that field of the message."""

access_updates: list[Callable[[UUID, Any], None]] = []
"""Each gets a thread's id and a person's, or None for all members, and brings their roles up to date."""

sharing_checks: list[Callable[[Thread], None]] = []
"""Each may raise a `Refusal` before a person changes a thread's members, or moves it into a project."""

tool_guards: list[Callable[[Agent, Tool], Tool]] = []
"""Each gets a tool that a turn is about to be given, and returns it or a stricter one."""

uploaders: list[Callable[[AbstractBaseUser, UploadedFile[bytes]], AttachmentShape]] = []
"""The last of them stores a file that came inside a request, as an upload of that person."""

file_stores: list[FileStore] = []
"""The last of them keeps the files that tools return."""

briefings: list[Callable[[Agent, Thread, UserId | None], str]] = []
"""Each gives text for the end of a turn's instructions, or none. It gets the id of the turn's person."""
