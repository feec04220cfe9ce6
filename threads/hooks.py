"""Where features plug into the core. Each adds to these lists from its own `hooks` module."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from uuid import UUID

    from django.contrib.auth.base_user import AbstractBaseUser

    from sessions_core.model import Usage
    from sessions_core.ports import Reason
    from sessions_core.tools import Tool
    from threads.log.change import Change
    from threads.models import Agent, Message, Thread, Turn
    from threads.runtime.chores import Chore
    from threads.runtime.lanes import Lanes


@dataclass(frozen=True, slots=True)
class TurnEnd:
    change: Change
    turn: Turn
    answer: Message
    reason: Reason | None
    """None if the turn waits for a person. The thread then has the question."""
    used: Usage | None
    """What the provider reported for the run that ends here. None if no run does."""


turn_ended: list[Callable[[TurnEnd], None]] = []
"""Called in the transaction that finishes a turn or opens its question, and so exactly once."""

chores: list[Callable[[Lanes], Chore]] = []
"""Each process makes one of each, and runs it for as long as it lives."""

toolsets: list[Callable[[Agent | None, Thread | None], Iterable[Tool]]] = []
"""An agent's tools in a thread, or without one all that it may get. Of two with one name, the later wins."""

# What the core has to ask a feature.

turn_checks: list[Callable[[int], None]] = []
"""Each gets the id of a person for whom a model is about to work, and may raise a `Refusal`."""

thread_fields: dict[str, Callable[[UUID | str, AbstractBaseUser, Any], None]] = {}
"""Sets that field of a thread for a person, before the thread is locked."""

prompt_fields: dict[str, Callable[[Thread, int, Sequence[object]], Any]] = {}
"""Turns the ids that a prompt's author sent into the value of that field of the message."""
