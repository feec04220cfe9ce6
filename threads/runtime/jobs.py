"""Claims a turn, and copies from the database all that it starts from."""

from dataclasses import dataclass
from uuid import UUID

from django.contrib.auth import get_user_model
from django.utils import timezone

from sessions_core.acp import AgentSpec
from sessions_core.model import Model
from sessions_core.options import Options
from sessions_core.ports import Bookmark, Failure, Outcome, TurnInput
from sessions_core.tools import Call
from threads.actions import limits, turns
from threads.actions.access import update_access
from threads.actions.runs import permit_turn
from threads.hooks import briefings, tool_guards
from threads.log.change import changing
from threads.log.transactions import reading
from threads.models import Agent, Thread
from threads.models.prepared import Prepared
from threads.refusals import Refusal
from threads.runtime import metrics
from threads.runtime.catalog import ModelCatalog
from threads.runtime.client_tools import bared, is_bare, with_client_tools
from threads.runtime.storage import uncompacted
from threads.runtime.toolsets import tools_for_turn
from threads.users import UserId, username_at

_username = Prepared(
    lambda id: get_user_model()._base_manager.filter(pk=id).values_list(username_at(), flat=True)
)


@dataclass(frozen=True, slots=True)
class Claimed:
    claim: turns.Claim
    thread: Thread
    user_id: UserId | None
    agent: Agent
    model: Model
    options: Options


@dataclass(frozen=True, slots=True)
class Job:
    claim: turns.Claim
    thread: Thread
    user_id: UserId | None
    input: TurnInput
    summary_model: Model
    acp: AgentSpec | None


@dataclass(frozen=True)
class Jobs:
    process_id: UUID
    models: ModelCatalog

    def claim(self, thread_id: str) -> Claimed | None:
        update_access(thread_id)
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
            claim = turns.claim_turn(change, turn, self.process_id, agent.acp_name or model.name)
        if not resumed:
            metrics.queue_wait.observe(max((timezone.now() - turn.created_at).total_seconds(), 0))
        return Claimed(claim, thread, turn.user_id, agent, model, turn.options or {})

    def prepare(self, claimed: Claimed) -> Job:
        """Outside the lock, however long the thread is: whatever changes the branch now revokes the claim."""
        thread, bare = claimed.thread, is_bare(claimed.options)
        agent = bared(claimed.agent) if bare else claimed.agent
        with reading():
            summary, history = uncompacted(thread)
            tools = () if agent.command or bare else tools_for_turn(agent, thread)
            for guard in tool_guards:
                tools = [guard(agent, tool) for tool in tools]
            instructions = [
                agent.instructions,
                thread.project.instructions if thread.project else "",
                thread.instructions,
                *(brief(agent, thread, claimed.user_id) for brief in briefings if not bare),
            ]
        turn_input = TurnInput(
            claimed.model,
            "\n\n".join(filter(None, instructions)),
            history,
            summary=summary,
            tools=with_client_tools(tools, claimed.options),
            call=Call(str(thread.id), next(map(str, _username(claimed.user_id)), None)),
            temperature=agent.temperature,
            max_tokens=agent.max_tokens,
            max_steps=agent.max_steps,
            options=claimed.options,
            bookmark=Bookmark(**thread.bookmark) if thread.bookmark else None,
            attended=thread.parent_id is None,
        )
        summary_model = self.models.for_summaries(agent)
        return Job(claimed.claim, thread, claimed.user_id, turn_input, summary_model, agent.acp_spec())
