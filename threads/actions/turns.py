"""What a process does with a turn: claim it, write to it, finish it, take it from the dead."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from uuid import UUID

from django.utils import timezone

from sessions_core.ports import Failure, Outcome, Superseded
from threads.actions import queue
from threads.log.change import Change, changing
from threads.models import Turn
from threads.refusals import NotFound

MAX_CONTINUATIONS = 2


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
        queue.start_next(change)


def interrupt_turn(change: Change) -> None:
    """End a turn whose runner is gone, and go on with it in a new one, ahead of the queue."""
    turn = change.thread.turns.active().get()
    if turn.continuations < MAX_CONTINUATIONS:
        queue.end(change, turn, Outcome("interrupted"))
        again = Turn(
            thread=change.thread,
            user_id=turn.user_id,
            number=turn.number,
            agent=turn.agent,
            continuations=turn.continuations + 1,
        )
        queue.start(change, again)
    else:
        failure = Failure("interrupted", "The server stopped three times during this answer.")
        finish_turn(change, Outcome("interrupted", failure))


def take_over(thread_id: UUID | str, turn_id: UUID | str, owner: UUID | None) -> None:
    """Interrupt a turn, unless it has left its silent owner since it was found."""
    with changing(thread_id, wait=False) as change:
        if change.thread.turns.filter(id=turn_id, status=Turn.Status.RUNNING, owner=owner).exists():
            interrupt_turn(change)
