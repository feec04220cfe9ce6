"""A model that does what a test has told it to."""

import json
from collections import deque
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from uuid import uuid4

from sessions_core.model import Chunk, Delta, Finish, Model, ModelError, Request
from sessions_core.parts import ToolCallPart
from threads.models import Agent
from threads.runtime.catalog import ModelCatalog


@dataclass(frozen=True, slots=True)
class ToolUse:
    name: str
    arguments: str


Step = str | ToolUse


def calls(name: str, /, **arguments: object) -> ToolUse:
    """A step in which the model calls this tool."""
    return ToolUse(name, json.dumps(arguments, default=str))


class ScriptedModel:
    name = "scripted:model"
    context_tokens = None

    def __init__(self) -> None:
        self.steps: deque[Step] = deque()

    async def prepare(self) -> None:
        pass

    async def stream(self, request: Request) -> AsyncGenerator[Chunk, None]:
        if not request.background and not self.steps:
            raise ModelError("script", "The script has no step left. End it with the answer's text.")
        step = "A test" if request.background else self.steps.popleft()
        if isinstance(step, str):
            yield Delta("text", step)
            yield Finish("end_turn")
        else:
            call = ToolCallPart(type="tool_call", id=uuid4().hex, name=step.name, arguments=step.arguments)
            yield Finish("end_turn", [call])


class ScriptedCatalog(ModelCatalog):
    """Gives every agent the scripted model, and sets up no provider."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def for_chat(self, agent: Agent | None) -> Model:
        return self._model

    def for_summaries(self, agent: Agent | None) -> Model:
        return self._model
