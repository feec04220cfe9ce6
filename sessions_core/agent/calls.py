"""Runs a step's tool calls side by side. Whatever goes wrong in one is its result, for the model to read."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from sessions_core.agent.results import capped, result_part
from sessions_core.agent.steps import result_of
from sessions_core.leases import Closed
from sessions_core.parts import ToolCallPart, ToolResultPart
from sessions_core.ports import Hold, Question, Recorder, Superseded
from sessions_core.text import storable, storable_json
from sessions_core.tools.result import ToolResult
from sessions_core.tools.tool import Ask, Call, Policy, Suspend, Tool, ToolError, Visit

logger = logging.getLogger(__name__)

APPROVAL_OPTIONS = ("once", "always", "reject")
ONE_CALL_OPTIONS = ("once", "reject")
VISIT_OPTIONS = ("Not now",)
NOBODY_TO_ASK = (
    "An earlier call of this tool was cut off, and may have run. Only a person may allow another, and none "
    "attends this thread. Say so in your report."
)


@dataclass(frozen=True)
class Toolbox:
    tools: Sequence[Tool]
    call: Call
    result_characters: int
    cut_off: Collection[str]
    """The tools that may have run before an interruption."""
    source_numbers: Iterator[int]
    recorder: Recorder
    attended: bool = True

    async def run(
        self, calls: Sequence[ToolCallPart], record: Callable[[ToolResultPart], Awaitable[None]]
    ) -> Question | Hold | None:
        """Record each result as it comes, then return what the turn has to wait for, if anything."""

        async def settle(call: ToolCallPart) -> Question | Hold | None:
            result = await self._attempt(call)
            if isinstance(result, Question | Hold):
                return result
            await record(result)
            return None

        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(settle(call)) for call in calls]
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        return _first_wait([wait for task in tasks if (wait := task.result())])

    async def _attempt(self, call: ToolCallPart) -> ToolResultPart | Question | Hold:
        try:
            tool, arguments = self._find(call["name"]), _parse(call["arguments"])
            if "approved_by" not in call and (question := await self._question(tool, arguments, call["id"])):
                return question
            returned = await self._within_time(tool, arguments, call["id"])
            result = ToolResult(returned) if isinstance(returned, str) else returned
            return await result_part(call, result, self.result_characters, self.source_numbers, self.recorder)
        except Ask as ask:
            return Question("question", call["id"], storable(ask.text), [*map(storable, ask.options)])
        except Visit as visit:
            if self.attended:
                return Question("question", call["id"], storable(visit.text), VISIT_OPTIONS, url=visit.url)
            text = f"This call did not run, and nobody attends this thread. Tell the user: {visit.text}"
            return result_of(call, storable(text), is_error=True)
        except Suspend as suspend:
            return Hold([call["id"]], suspend.until)
        except ToolError as error:
            return result_of(call, capped(str(error), self.result_characters), is_error=True)
        except (Superseded, Closed):
            raise
        except Exception as error:
            # Its message may hold what only the operator should see.
            logger.exception("The tool %s failed in thread %s", call["name"], self.call.thread_id)
            text = f"The tool failed with {type(error).__name__}; the server's log has the cause."
            return result_of(call, text, is_error=True)

    def _find(self, name: str) -> Tool:
        offered = {tool.spec.name: tool for tool in self.tools if tool.policy != Policy.DENY}
        if name not in offered:
            raise ToolError(f"No tool named {name} is available. There are: {', '.join(offered) or 'none'}.")
        return offered[name]

    async def _question(self, tool: Tool, arguments: dict[str, object], call_id: str) -> Question | None:
        """One answer settles a call, so the question holds every reason to ask."""
        name, texts = tool.spec.name, []
        if name in self.cut_off and not tool.repeatable:
            texts.append(f"{name} was cut off, and may have run already. Run it again?")
        if own := tool.approval and await tool.approval(arguments, replace(self.call, id=call_id)):
            texts.append(own.question)
        if not texts and tool.policy != Policy.CONFIRM:
            return None
        if not self.attended and not (own and own.from_outside):
            raise ToolError(own.refusal if own else NOBODY_TO_ASK)
        text, options = (
            storable("\n".join(texts)) or f"Run {name}?",
            ONE_CALL_OPTIONS if own else APPROVAL_OPTIONS,
        )
        return Question("approval", call_id, text, options, digest=tool.digest)

    async def _within_time(self, tool: Tool, arguments: dict[str, object], call_id: str) -> str | ToolResult:
        limit = asyncio.timeout(tool.seconds)
        try:
            async with limit:
                return await tool.run(
                    arguments, replace(self.call, id=call_id, result_characters=self.result_characters)
                )
        except TimeoutError:
            if not limit.expired():
                raise
            raise ToolError(
                f"The tool gave no result within {tool.seconds:g} seconds. It may have run."
            ) from None


def _first_wait(waits: Sequence[Question | Hold]) -> Question | Hold | None:
    """People go first, then a program, then the clock. The calls that are left run again afterwards."""
    holds = [wait for wait in waits if isinstance(wait, Hold)]
    if len(holds) < len(waits) or not holds:
        return next((wait for wait in waits if isinstance(wait, Question)), None)
    together = [hold for hold in holds if hold.until is None] or holds
    until = max((hold.until for hold in together if hold.until), default=None)
    return Hold([id for hold in together for id in hold.call_ids], until)


def _parse(text: str) -> dict[str, object]:
    try:
        arguments = storable_json(json.loads(text.strip() or "{}"))
    except (ValueError, RecursionError) as error:
        raise ToolError(f"The arguments are no JSON: {error}.") from None
    if not isinstance(arguments, dict):
        raise ToolError("The arguments must be a JSON object.")
    return arguments
