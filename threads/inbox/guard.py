"""Makes a tool wait for its group's approval, and refuse to run without one on record."""

from dataclasses import replace
from functools import partial
from typing import Any

from django.contrib.auth import get_user_model
from django.contrib.auth.models import Group
from django.utils import timezone

from sessions_core.tools import Call, Tool, ToolError, ToolResult
from sessions_core.tools.tool import Approval
from threads.inbox.groups import places
from threads.inbox.models import ApprovalRecord
from threads.log.transactions import writing
from threads.models import Agent, Turn
from threads.users import named

GROUP_GONE = "It needs approval from a group that was deleted. An admin must pick another for this agent."
NOBODY_ELSE = "It needs approval from the group “{}”, which has no active member other than who asked."
NOT_ON_RECORD = "It needs a group's approval, and none is on record. Call it again to ask for one."


def not_run(reason: str) -> str:
    return f"The call did not run. {reason}"


def guard(agent: Agent, tool: Tool) -> Tool:
    if (group_id := agent.approvers.get(tool.spec.name)) is None:
        return tool

    async def approval(arguments: dict[str, Any], call: Call) -> Approval:
        await call.in_thread(partial(_require_approvers, group_id, call.username))
        own = await tool.approval(arguments, call) if tool.approval else None
        question = own.question if own else f"Run {tool.spec.name}?"
        return Approval(question, not_run(NOT_ON_RECORD), from_outside=True)

    async def run(arguments: dict[str, Any], call: Call) -> str | ToolResult:
        record_id = await call.in_thread(partial(_spend_approval, tool.spec.name, call))
        try:
            result = await tool.run(arguments, call)
        except Exception:
            await call.in_thread(partial(_note_outcome, record_id, ApprovalRecord.Run.FAILED))
            raise
        await call.in_thread(partial(_note_outcome, record_id, ApprovalRecord.Run.DONE))
        return result

    return replace(tool, approval=approval, run=run)


def _require_approvers(group_id: int, asker: str | None) -> None:
    if (group := Group.objects.filter(id=group_id).first()) is None:
        raise ToolError(not_run(GROUP_GONE))
    askers = get_user_model()._base_manager.filter(named(asker or "")).values("pk")
    if not places().filter(place_group=group_id).exclude(place_user__in=askers).exists():
        raise ToolError(not_run(NOBODY_ELSE.format(group.name)))


def _spend_approval(tool: str, call: Call) -> int:
    """An approval covers one run of one call, and the run is on record before it begins."""
    unspent = ApprovalRecord.objects.filter(
        thread_id=call.thread_id,
        turn_id__in=Turn.objects.filter(thread_id=call.thread_id).active().values("id"),
        call=call.id,
        tool=tool,
        decision=ApprovalRecord.Decision.APPROVED,
        run=ApprovalRecord.Run.NEVER,
    )
    with writing():
        if (record := unspent.select_for_update().first()) is None:
            raise ToolError(not_run(NOT_ON_RECORD))
        record.run, record.ran_at = ApprovalRecord.Run.STARTED, timezone.now()
        record.save(update_fields=["run", "ran_at"])
    return record.pk


def _note_outcome(record_id: int, run: ApprovalRecord.Run) -> None:
    with writing():
        ApprovalRecord.objects.filter(id=record_id).update(run=run)
