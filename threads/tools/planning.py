from typing import Annotated, Literal

from pydantic import BaseModel, Field

from sessions_core import parts
from sessions_core.tools import from_function
from sessions_core.tools.tool import Ask
from threads.actions import steps
from threads.runtime.turn_call import TurnCall

Line = Annotated[str, Field(min_length=1, max_length=500)]


class PlanEntry(BaseModel):
    content: Line
    status: Literal["pending", "in_progress", "completed"]


async def update_plan(entries: Annotated[list[PlanEntry], Field(max_length=50)], call: TurnCall) -> str:
    """Show the user a checklist for work of several steps, and keep it current. Send the whole list."""
    plan = [parts.PlanEntry(content=entry.content, status=entry.status) for entry in entries]
    await call.writer.apply(steps.set_plan, plan)
    return "The plan is shown."


async def ask_user(
    question: Annotated[str, Field(min_length=1, max_length=5_000)],
    options: Annotated[list[Line], Field(max_length=10)] | None = None,
) -> str:
    """Ask the user something that you need in order to go on, and wait for the answer."""
    raise Ask(question, options or [])


TOOLS = [from_function(update_plan, repeatable=True), from_function(ask_user, repeatable=True)]
