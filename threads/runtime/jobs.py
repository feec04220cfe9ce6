"""Claims a turn, and copies from the database all that it starts from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.contrib.auth import get_user_model
from django.db.models import Q
from django.utils import timezone

from sessions_core.model import Model, ToolSpec
from sessions_core.outside import AgentSpec
from sessions_core.ports import Bookmark, Failure, Outcome, TurnInput
from sessions_core.tools import Call, Policy, Tool, strictest
from sessions_core.workspace import Workspaces
from threads.actions import limits, turns
from threads.actions.approvals import is_allowed
from threads.actions.runs import permit_turn
from threads.actions.subagents import MAX_DEPTH, depth_of
from threads.log.change import changing
from threads.log.transactions import reading
from threads.models import Agent, McpTool, Thread
from threads.models.prepared import Prepared
from threads.refusals import Refusal
from threads.runtime import metrics
from threads.runtime.models import Models
from threads.runtime.storage import uncompacted, workspace_of
from threads.runtime.tools import python_tools

_username = Prepared(lambda id: get_user_model().objects.filter(pk=id).values_list("username", flat=True))
_attached_tools = Prepared(
    lambda agent, project: McpTool.objects.filter(
        Q(server__agents=agent) | Q(server__projects=project)
    ).values_list("id", flat=True)
)


@dataclass(frozen=True, slots=True)
class Claimed:
    claim: turns.Claim
    thread: Thread
    user_id: int | None
    agent: Agent
    model: Model


@dataclass(frozen=True, slots=True)
class Job:
    claim: turns.Claim
    thread: Thread
    user_id: int | None
    input: TurnInput
    summary_model: Model
    outside: AgentSpec | None


@dataclass(frozen=True)
class Jobs:
    process_id: UUID
    models: Models
    workspaces: Workspaces

    def claim(self, thread_id: str) -> Claimed | None:
        with changing(thread_id, wait=False) as change:
            thread = change.thread
            if (turn := turns.ready_turn(change)) is None:
                return None
            if not limits.take_slot(change, turn):
                return None
            try:
                agent = permit_turn(thread, turn)
                model = self.models.for_chat(agent)
            except Refusal as refusal:
                turns.finish_turn(change, Outcome("error", Failure(refusal.code, refusal.detail)))
                return None
            resumed = turn.claimed_at is not None
            claim = turns.claim_turn(change, turn, self.process_id, agent.outside_name or model.name)
        if not resumed:
            metrics.queue_wait.observe(max((timezone.now() - turn.created_at).total_seconds(), 0))
        return Claimed(claim, thread, turn.user_id, agent, model)

    def prepare(self, claimed: Claimed) -> Job:
        """Outside the lock, however long the thread is: whatever changes the branch now revokes the claim."""
        thread, agent = claimed.thread, claimed.agent
        with reading():
            summary, history = uncompacted(thread)
            tools = () if agent.command else self._tools(thread, agent)
            instructions = [
                agent.instructions,
                thread.project.instructions if thread.project else "",
                thread.instructions,
            ]
        turn_input = TurnInput(
            claimed.model,
            "\n\n".join(filter(None, instructions)),
            history,
            summary=summary,
            tools=tools,
            call=Call(str(thread.id), _username.first(claimed.user_id)),
            temperature=agent.temperature,
            max_tokens=agent.max_tokens,
            max_steps=agent.max_steps,
            bookmark=Bookmark(**thread.bookmark) if thread.bookmark else None,
        )
        summary_model = self.models.for_summaries(agent)
        return Job(claimed.claim, thread, claimed.user_id, turn_input, summary_model, agent.outside_spec())

    def _tools(self, thread: Thread, agent: Agent) -> Sequence[Tool]:
        """Each with the policy that holds here. An approval for the thread lifts `confirm`, never `deny`."""
        offered = [
            replace(tool, policy=Policy(agent.tools.get(name, tool.policy)))
            for name, tool in python_tools().items()
        ]
        tools = [
            replace(tool, policy=Policy.ALLOW)
            if tool.policy == Policy.CONFIRM and is_allowed(thread, tool)
            else tool
            for tool in (*offered, *self._mcp_tools(thread, agent))
        ]
        if not (depth := depth_of(thread)):
            return tools
        # Nobody attends a subagent's thread, so it gets nothing that would wait for a person.
        withheld = {"ask_user", "spawn_agent"} if depth >= MAX_DEPTH else {"ask_user"}
        return [tool for tool in tools if tool.policy == Policy.ALLOW and tool.spec.name not in withheld]

    def _mcp_tools(self, thread: Thread, agent: Agent) -> Iterator[Tool]:
        if not (attached := _attached_tools(agent.id, thread.project_id)):
            return
        for stored in McpTool.objects.filter(id__in=attached).select_related("server").order_by("id"):
            name = stored.qualified_name

            async def run(arguments: dict[str, Any], call: Call, stored: McpTool = stored) -> str:
                async with self.workspaces.open(workspace_of(thread)) as workspace:
                    return await workspace.call(stored.server.spec(), stored.name, arguments)

            policy = strictest(stored.policy, agent.tools.get(name, Policy.ALLOW))
            yield Tool(
                ToolSpec(name, stored.description, stored.parameters), run, policy, stored.server.seconds
            )
