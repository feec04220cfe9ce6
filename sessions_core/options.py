"""What a program may ask of one turn, besides its prompt. These are plain dicts, stored as they are."""

from collections.abc import Iterable
from typing import Any, Literal, NotRequired, TypedDict

from sessions_core.parts import Part, is_unasked

Schema = dict[str, Any]

ANY_OBJECT: Schema = {"type": "object"}

Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]


class NamedTool(TypedDict):
    name: str


ToolChoice = Literal["auto", "none", "required"] | NamedTool


class ClientTool(TypedDict):
    """A tool that the program which sent the prompt runs itself."""

    name: str
    description: str
    parameters: Schema
    strict: NotRequired[bool]


class Options(TypedDict, total=False):
    schema: Schema
    """The answer is JSON that fits this JSON Schema, or the turn fails."""
    temperature: float
    top_p: float
    max_tokens: int
    """It can lower the agent's own limit, but not raise it."""
    stop: list[str]
    seed: int
    presence_penalty: float
    frequency_penalty: float
    reasoning_effort: Effort
    tool_choice: ToolChoice
    parallel_tool_calls: bool
    tools: list[ClientTool]
    client: Literal["agent", "model"]
    """An OpenAI client asked, and named an agent or a bare model."""


def with_schema(schema: Schema | None) -> Options:
    return {} if schema is None else {"schema": schema}


def forces_a_call(options: Options) -> bool:
    return options.get("tool_choice", "auto") not in ("auto", "none")


def picked(options: Options, *names: str) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in names}


def after(options: Options, parts: Iterable[Part]) -> Options:
    """For the steps that follow these parts. Only the first is forced to call, or no turn could end.

    With a client's tools the choice holds, since a call of one of those ends the turn.
    """
    calls = [part for part in parts if part["type"] == "tool_call" and not is_unasked([part])]
    if not calls or not forces_a_call(options) or options.get("tools"):
        return options
    rest = options.copy()
    del rest["tool_choice"]
    return rest


def repeated(options: Options | None) -> Options:
    """For a turn that a person starts in place of this one. No client is there to run its tools.

    Nor is it bare: the person may have picked an agent whose model answers only under its instructions.
    """
    rest = (options or Options()).copy()
    rest.pop("client", None)
    if rest.pop("tools", None):
        rest.pop("tool_choice", None)
        rest.pop("parallel_tool_calls", None)
    return rest
