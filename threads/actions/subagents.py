"""A subagent is a child thread, which its parent's members may read."""

from contextlib import suppress

from django.utils.text import Truncator

from sessions_core.agent.steps import unanswered
from sessions_core.tools import ToolError
from threads.actions import queue
from threads.actions.runs import agent_of
from threads.log.change import Change, changing
from threads.models import Member, Message, Role, Thread, Turn
from threads.models.prepared import Prepared
from threads.refusals import NotFound

MAX_DEPTH = 2
MAX_PER_ANSWER = 8
TITLE_LENGTH = 80

_abandoned = Prepared(lambda: Turn.objects.abandoned().order_by("id").values_list("thread_id", flat=True)[:1])


def depth_of(thread: Thread) -> int:
    return 1 + depth_of(thread.parent) if thread.parent else 0


def spawn(change: Change, call_id: str, task: str) -> str:
    """Start a child on a task, note it on the call that asked for it, and return its id."""
    parent, answer = change.thread, queue.streaming_answer(change)
    call = next(call for call in unanswered(answer.parts) if call["id"] == call_id)
    if "child" in call:  # It was started before a restart.
        return call["child"]
    if sum("child" in part for part in answer.parts) >= MAX_PER_ANSWER:
        raise ToolError(f"One answer may start at most {MAX_PER_ANSWER} subagents.")
    asking = parent.turns.active().get()
    child = Thread.objects.create(
        parent=parent,
        agent=agent_of(parent, asking),
        model=asking.picked_model,
        project_id=parent.project_id,
        allowed_tools=parent.allowed_tools,
        allowed_digests=parent.allowed_digests,
    )
    Member.objects.bulk_create(
        Member(thread=child, user_id=user_id, role=Role.VIEWER)
        for user_id in parent.members.order_by("id").values_list("user_id", flat=True)
    )
    with changing(child.id) as born:
        born.thread.title = Truncator(" ".join(task.split())).chars(TITLE_LENGTH)
        turn = Turn(
            thread=born.thread, user_id=asking.user_id, number=0, agent=child.agent, picked_model=child.model
        )
        parts = [{"type": "text", "text": task}]
        queue.start(born, turn, Message(thread=born.thread, turn=turn, role=Message.Role.USER, parts=parts))
    call["child"] = str(child.id)
    change.save(answer)
    return str(child.id)


def stop_abandoned() -> bool:
    """Stop one of the subagents that the Stop of a large tree left over. False when there is none."""
    if (thread_id := _abandoned.first()) is None:
        return False
    with suppress(NotFound), changing(thread_id, deleted_too=True) as change:
        queue.cancel_active(change)
    return True
