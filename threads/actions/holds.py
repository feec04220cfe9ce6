"""A turn that waits is rows alone, with no owner, lease or slot. These steps run inside another's change."""

from collections.abc import Mapping

from django.utils import timezone
from django.utils.translation import gettext as _

from sessions_core.agent.steps import result_of, unanswered
from sessions_core.model import Usage
from sessions_core.text import storable
from threads.actions import limits, queue
from threads.hooks import TurnEnd
from threads.log.change import Change
from threads.models import Message, Thread, Turn
from threads.refusals import Conflict, Invalid


def suspend(change: Change, turn: Turn, answer: Message, used: Usage) -> None:
    """Give up the claim on a running turn. What it waits for is already set on the thread or the turn."""
    turn.status, turn.owner, change.thread.status = Turn.Status.WAITING, None, Thread.Status.WAITING
    queue.run_turn_ended_hooks(TurnEnd(change, turn, answer, None, used))
    turn.save()
    limits.release_slot(change, turn)
    queue.revoke_claim(change)


def resume(change: Change, results: Mapping[str, str] | None = None) -> Turn:
    """Make the waiting turn ready, with results by the ids of their calls. Calls without one run again.

    Whoever claims the turn checks its person's access and quotas again.
    """
    turn = queue.active_turn(change)
    if turn is None or turn.status != Turn.Status.WAITING:
        raise Conflict(_("The agent is not waiting in this thread."))
    if results:
        answer = queue.streaming_answer(change)
        calls = {call["id"]: call for call in unanswered(answer.parts)}
        if unknown := results.keys() - set(turn.held_calls or ()):
            raise Invalid(_("No call with the id “%s” waits for a result.") % storable(min(unknown)))
        answer.parts += [result_of(calls[id], storable(content)) for id, content in results.items()]
        change.save(answer)
    turn.status, turn.ready_at, change.turn_ready = Turn.Status.READY, timezone.now(), True
    turn.admitted, turn.held_calls = False, None
    turn.save(update_fields=["status", "ready_at", "admitted", "held_calls"])
    change.thread.status, change.thread.question, change.thread.wakes_at = Thread.Status.BUSY, None, None
    return turn
