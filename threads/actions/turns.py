"""What a process does with a turn: claim it, write to it, finish it, take it from the dead."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from uuid import UUID, uuid4

from django.utils import timezone

from sessions_core.agent.steps import result_of, unanswered
from sessions_core.options import after
from sessions_core.parts import Part
from sessions_core.ports import Failure, Outcome, Superseded
from threads.actions import comparisons, queue
from threads.log.change import Change, changing
from threads.models import Turn
from threads.refusals import NotFound

MAX_CONTINUATIONS = 2
SUBAGENT_GOES_ON = "The server restarted. The subagent goes on, and its answer follows."


@dataclass(frozen=True, slots=True)
class Claim:
    """The right to write a turn, for as long as the thread stays in this generation."""

    thread_id: str
    turn_id: str
    generation: int


def ready_turn(change: Change) -> Turn | None:
    turn = queue.active_turn(change)
    return turn if turn and turn.status == Turn.Status.READY else None


def claim_turn(change: Change, turn: Turn, process_id: UUID, model: str) -> Claim:
    turn.status, turn.owner = Turn.Status.RUNNING, process_id
    turn.claimed_at, turn.model = timezone.now(), model
    turn.save(update_fields=["status", "owner", "claimed_at", "model"])
    change.thread.notice = ""
    return Claim(str(change.thread.id), str(turn.id), change.thread.generation)


@contextmanager
def claimed(claim: Claim) -> Iterator[Change]:
    """Change a thread for its running turn, or raise `Superseded`."""
    with ExitStack() as stack:
        try:
            change = stack.enter_context(changing(claim.thread_id, wait=False))
        except NotFound:
            raise Superseded from None
        if change.thread.generation != claim.generation:
            raise Superseded
        yield change


def finish_turn(change: Change, outcome: Outcome) -> None:
    if turn := queue.active_turn(change):
        queue.end(change, turn, outcome)
        if not comparisons.start_second(change, turn):
            queue.start_next(change)


def interrupt_turn(change: Change) -> None:
    """End a turn whose runner is gone, and go on with it in a new one, ahead of the queue."""
    turn = change.thread.turns.active().get()
    if change.thread.parent_id and change.thread.turns.abandoned().exists():
        queue.cancel_active(change)
    elif turn.continuations < MAX_CONTINUATIONS:
        carried = _carry_subagents(change)
        options = turn.options and after(turn.options, queue.streaming_answer(change).parts)
        queue.end(change, turn, Outcome("interrupted"))
        again = Turn(
            thread=change.thread,
            user_id=turn.user_id,
            number=turn.number,
            agent=turn.agent,
            thread_agent=turn.thread_agent,
            picked_model=turn.picked_model,
            thread_model=turn.thread_model,
            compared_with=turn.compared_with,
            options=options,
            continuations=turn.continuations + 1,
        )
        answer = queue.new_answer(again)
        answer.parts = carried
        queue.start(change, again, answer=answer)
    else:
        failure = Failure("interrupted", "The server stopped three times during this answer.")
        finish_turn(change, Outcome("interrupted", failure))


def _carry_subagents(change: Change) -> list[Part]:
    """Move each running subagent to a new call for the next answer, so that it outlives this one."""
    answer, carried = queue.streaming_answer(change), list[Part]()
    for call in unanswered(answer.parts):
        if "child" in call:
            again = call.copy()
            again["id"] = f"call_{uuid4().hex[:24]}"
            again.pop("signature", None)
            carried.append(again)
            del call["child"]
            answer.parts.append(result_of(call, SUBAGENT_GOES_ON))
    if carried:
        change.save(answer)
    return carried


def take_over(thread_id: UUID | str, turn_id: UUID | str, owner: UUID | None) -> None:
    """Interrupt a turn, unless it has left its silent owner since it was found."""
    with changing(thread_id, wait=False) as change:
        if change.thread.turns.filter(id=turn_id, status=Turn.Status.RUNNING, owner=owner).exists():
            interrupt_turn(change)
