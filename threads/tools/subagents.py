from itertools import takewhile
from typing import Annotated

from pydantic import Field

from sessions_core.agent.steps import steps_of
from sessions_core.tools import ToolError, from_function
from threads.actions.subagents import spawn
from threads.log.transactions import reading
from threads.models import Message, Thread
from threads.runtime.turn_call import TurnCall
from threads.runtime.waiting import wait_for_change


async def spawn_agent(task: Annotated[str, Field(pattern=r"\S", max_length=50_000)], call: TurnCall) -> str:
    """Hand a task to a subagent, and get its answer. It sees only the task. Several run side by side."""
    child_id = await call.writer.apply(spawn, call.id, task)
    async with call.registry.open(child_id) as child:
        with call.session.parenting(child):
            return await wait_for_change(call.lanes, child_id, lambda: _answer_of(child_id))


def _answer_of(child_id: str) -> str | None:
    with reading():
        child = Thread.objects.get(id=child_id)
        if child.status != Thread.Status.IDLE:
            return None
        answers = list(child.messages.branch().filter(role=Message.Role.ASSISTANT))
    if (last := answers[-1]).status != Message.Status.COMPLETE:
        raise ToolError(
            f"The subagent's answer is {last.status}. {last.error['detail'] if last.error else ''}".strip()
        )
    # What follows its last call, which an interruption may have spread over several messages.
    steps = steps_of(part for answer in answers for part in answer.parts)
    closing = list(takewhile(lambda step: not step.calls, reversed(steps)))
    text = "".join(step.text for step in reversed(closing)).strip() or "The subagent gave no answer."
    return f"{text}\n\n[{last.get_ending_display()}]" if last.ending else text


TOOLS = [from_function(spawn_agent, seconds=1800)]
