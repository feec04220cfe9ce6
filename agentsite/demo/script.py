"""Plays both sides of a conversation, through the actions that people and turns use."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self
from uuid import UUID, uuid4

from agentsite.accounts.models import User
from sessions_core.agent.calls import APPROVAL_OPTIONS
from sessions_core.agent.steps import result_of
from sessions_core.parts import Part, PlanEntry, ToolCallPart
from sessions_core.ports import Outcome, Pause, Question
from threads.actions import prompts, questions, steps, threads, turns
from threads.log.change import Change, changing

MODEL = "a scripted sample"


class Script:
    """One sample thread. Use it inside a transaction, or a running server may claim its turns."""

    def __init__(self, owner: User, title: str, project: UUID | None = None) -> None:
        self.owner = owner
        self.id = threads.create_thread(owner, f"Sample: {title}", project=project).thread_id

    def prompt(self, text: str, author: User | None = None) -> Self:
        prompts.prompt(self.id, author or self.owner, text)
        return self

    def think(self, text: str) -> Self:
        return self._add({"type": "reasoning", "text": text})

    def say(self, text: str) -> Self:
        return self._add({"type": "text", "text": text})

    def use(self, tool: str, result: str, **arguments: Any) -> Self:
        call = _call(tool, arguments)
        return self._add(call, result_of(call, result))

    def plan(self, statuses: dict[str, str]) -> Self:
        entries = [PlanEntry(content=content, status=status) for content, status in statuses.items()]
        with self._turn() as change:
            steps.set_plan(change, entries)
        return self.use("update_plan", "The plan is shown.", entries=entries)

    def answer(self, text: str) -> Self:
        self.say(text)
        with self._turn() as change:
            turns.finish_turn(change, Outcome("end_turn"))
        return self

    def ask_approval(self, tool: str, **arguments: Any) -> Self:
        call = _call(tool, arguments)
        self._add(call)
        question = Question("approval", call["id"], f"Allow {tool}?", APPROVAL_OPTIONS)
        with self._turn() as change:
            questions.pause_turn(change, Pause(question))
        return self

    def _add(self, *parts: Part) -> Self:
        with self._turn() as change:
            steps.add_parts(change, parts)
        return self

    @contextmanager
    def _turn(self) -> Iterator[Change]:
        with changing(self.id) as change:
            turns.claim_turn(change, change.thread.turns.active().get(), uuid4(), MODEL)
            yield change


def _call(tool: str, arguments: dict[str, Any]) -> ToolCallPart:
    return {
        "type": "tool_call",
        "id": f"call_{uuid4().hex}",
        "name": tool,
        "arguments": json.dumps(arguments),
    }
