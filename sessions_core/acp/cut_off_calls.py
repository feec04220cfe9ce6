"""An agent runs its own tools, so after one was cut off, a person is asked before it may go on at all."""

from collections.abc import Sequence
from uuid import uuid4

from sessions_core.agent.steps import result_of
from sessions_core.parts import Part, ToolCallPart
from sessions_core.ports import Entry, Outcome, Pause, Question, Recorder

CALL_PREFIX = "go_on_"
"""Questions are about calls, so this one gets a call of its own."""


async def ask_before_resuming(history: Sequence[Entry], recorder: Recorder) -> Outcome | Pause | None:
    """None if the agent may be prompted."""
    if (title := _in_doubt(history)) is None:
        return None
    match history[-1].parts:
        case [*_, rejection] if rejection["type"] == "tool_result" and is_ours(rejection):
            return Outcome("cancelled")
        case [*_, asked] if asked["type"] == "tool_call" and "approved_by" in asked:
            await recorder.add([result_of(asked, "The agent goes on.")])
            return None
    call_id = f"{CALL_PREFIX}{uuid4().hex}"
    await recorder.add([ToolCallPart(type="tool_call", id=call_id, name="Go on", arguments="{}")])
    text = f"“{title}” was cut off, and may have run already. Let the agent go on? It may run that again."
    return Pause(Question("approval", call_id, text, ["once", "reject"]))


def is_ours(part: Part) -> bool:
    return str(part.get("id")).startswith(CALL_PREFIX)


def _in_doubt(history: Sequence[Entry]) -> str | None:
    """The last call that was cut off since a person prompted, or said to go on."""
    for entry in reversed(history):
        if entry.is_prompt:
            break
        for part in reversed(entry.parts):
            if part["type"] != "tool_result":
                continue
            if is_ours(part):
                if not part["is_error"]:
                    return None
            elif part.get("cut_off"):
                return part["name"]
    return None
