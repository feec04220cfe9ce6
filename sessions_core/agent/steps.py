"""An answer's parts, read as the model's steps. They are all the state that a turn has."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from sessions_core.parts import Part, ToolCallPart, ToolResultPart

REJECTED = "The user rejected this call."


@dataclass(slots=True)
class Step:
    text: str = ""
    calls: list[ToolCallPart] = field(default_factory=list)
    results: dict[str, ToolResultPart] = field(default_factory=dict)
    misfit: str = ""
    """Why its text was turned down."""


def steps_of(parts: Iterable[Part]) -> list[Step]:
    steps: list[Step] = []
    awaiting: dict[str, Step] = {}
    for part in parts:
        if part["type"] == "notice" and "misfit" not in part:
            continue
        if part["type"] == "tool_result":
            if step := awaiting.pop(part["id"], None):
                step.results[part["id"]] = part
            continue
        if not steps or steps[-1].results or steps[-1].misfit:
            steps.append(Step())
        if part["type"] == "tool_call":
            steps[-1].calls.append(part)
            awaiting[part["id"]] = steps[-1]
        elif part["type"] == "text":
            steps[-1].text += part["text"]
        elif part["type"] == "notice":
            steps[-1].misfit = part["misfit"]
    return steps


def unanswered(parts: Iterable[Part]) -> list[ToolCallPart]:
    return [call for step in steps_of(parts) for call in step.calls if call["id"] not in step.results]


def result_of(call: ToolCallPart, content: str, *, is_error: bool = False) -> ToolResultPart:
    return {
        "type": "tool_result",
        "id": call["id"],
        "name": call["name"],
        "content": content,
        "is_error": is_error,
    }
