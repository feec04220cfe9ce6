import json
from itertools import takewhile
from typing import Annotated

from pydantic import Field

from sessions_core.agent.results import MAX_FILES
from sessions_core.agent.steps import steps_of
from sessions_core.parts import AttachmentShape, result_files
from sessions_core.tools import ToolError, ToolResult, from_function
from threads.actions.subagents import spawn
from threads.log.transactions import reading
from threads.models import Message, Thread
from threads.runtime.turn_call import TurnCall
from threads.runtime.waiting import wait_for_change


async def spawn_agent(
    task: Annotated[str, Field(pattern=r"\S", max_length=50_000)], call: TurnCall
) -> ToolResult:
    """Hand a task to a subagent, and get its answer. It sees only the task. Several run side by side."""
    child_id = await call.writer.apply(spawn, call.id, task)
    async with call.registry.open(child_id) as child:
        with call.session.parenting(child):
            return await wait_for_change(call.lanes, child_id, lambda: _answer_of(child_id))


def _answer_of(child_id: str) -> ToolResult | None:
    with reading():
        child = Thread.objects.get(id=child_id)
        if child.status != Thread.Status.IDLE:
            return None
        answers = list(child.messages.branch().filter(role=Message.Role.ASSISTANT))
    parts = [part for answer in answers for part in answer.parts]
    files = _newest_of_each_name(result_files(parts))
    if (last := answers[-1]).status != Message.Status.COMPLETE:
        detail = last.error["detail"] if last.error else ""
        kept_back = "The files that it made stay in its own thread." if files else ""
        raise ToolError(
            " ".join(filter(None, [f"The subagent's answer is {last.status}.", detail, kept_back]))
        )
    # What follows its last call, which an interruption may have spread over several messages.
    steps = steps_of(parts)
    closing = list(takewhile(lambda step: not step.calls, reversed(steps)))
    text = "".join(step.text for step in reversed(closing)).strip() or "The subagent gave no answer."
    if last.ending:
        text += f"\n\n[{last.get_ending_display()}]"
    if older := files[:-MAX_FILES]:
        names = ", ".join(json.dumps(file["name"], ensure_ascii=False) for file in older)
        text += f"\n\n[A result has at most {MAX_FILES} files. These stay in the subagent's thread: {names}.]"
    return ToolResult(text, stored=files[-MAX_FILES:])


def _newest_of_each_name(files: list[AttachmentShape]) -> list[AttachmentShape]:
    newest = {file["name"]: file for file in files}
    return [file for file in files if newest[file["name"]] is file]


TOOLS = [from_function(spawn_agent, seconds=1800)]
