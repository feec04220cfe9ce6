"""A thread's queue of turns. These steps run inside another action's change.

Whoever ends a turn starts the next in the same transaction, so a thread with queued prompts always has an
active turn.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from sessions_core.agent.steps import result_of, unanswered
from sessions_core.parts import Part, ToolCallPart, ToolResultPart
from sessions_core.ports import Outcome
from threads.actions import zones
from threads.actions.limits import release_slot
from threads.actions.marks import mark_unread
from threads.hooks import TurnEnd, turn_ended
from threads.log import events
from threads.log.change import Change, changing
from threads.log.overlay import overlay
from threads.models import Message, Thread, Turn
from threads.models.prepared import Prepared
from threads.refusals import NotFound
from threads.signals import work_left

STOPPED_AT_ONCE = 8
"""With more subagents than this, a transaction stops only a thread's own, and not theirs."""
STATUS_BY_REASON = {
    "cancelled": Message.Status.CANCELLED,
    "interrupted": Message.Status.INTERRUPTED,
    "error": Message.Status.FAILED,
}

_leaf = Prepared(
    lambda thread: Message.objects.filter(thread=thread).branch().reverse().values_list("id", "position")[:1]
)
_streaming = Prepared(lambda thread: Message.objects.filter(thread=thread).streaming())
_streaming_id = Prepared(
    lambda thread: Message.objects.filter(thread=thread).streaming().values_list("id", flat=True)
)
_active = Prepared(lambda thread: Turn.objects.filter(thread=thread).active())
_next = Prepared(lambda thread: Turn.objects.filter(thread=thread).queued()[:1])


def active_turn(change: Change) -> Turn | None:
    return _active.first(change.thread.id)


def place(change: Change, *messages: Message) -> None:
    """Put messages at the end of the active branch."""
    leaf_id, position = _leaf.first(change.thread.id) or (None, -1)
    for offset, message in enumerate(messages, 1):
        message.parent_id, message.position = leaf_id, (position or 0) + offset
        change.save(message)
        leaf_id = message.id


def takes_notes(thread: Thread) -> bool:
    """Not during an answer, nor while two stand side by side: a note would go with the one not kept."""
    compares = thread.comparison and len(thread.comparison["answers"]) > 1
    return thread.status == Thread.Status.IDLE and not compares


def place_notes(change: Change) -> None:
    """Let the notes that have waited join the active branch."""
    if change.thread.notes_wait:
        notes = list(change.thread.messages.waiting_notes().select_related("author"))
        for note in notes:
            change.track(note).status = Message.Status.COMPLETE
        place(change, *notes)
        change.thread.notes_wait = None


def new_answer(turn: Turn) -> Message:
    return Message(
        thread_id=turn.thread_id,
        turn=turn,
        role=Message.Role.ASSISTANT,
        status=Message.Status.STREAMING,
        zone=zones.last_known(turn.user_id),
    )


def start(change: Change, turn: Turn, prompt: Message | None = None, answer: Message | None = None) -> None:
    """Make a turn the active one, ready for any process to claim."""
    turn.status, turn.ready_at = Turn.Status.READY, timezone.now()
    turn.save()
    if prompt:
        if prompt.version == 1:  # An edited prompt must have the parent of its other versions.
            place_notes(change)
        prompt.status = Message.Status.COMPLETE
        mark_unread(change, prompt.author_id)
    change.emit(events.TurnStarted(turn.id))
    answer = answer or new_answer(turn)
    place(change, *([prompt] if prompt else []), answer)
    if not (turn.picked_model and turn.compared_with):
        change.thread.comparison = None
    elif prompt:  # See `comparisons` for the rest.
        models = [turn.picked_model, turn.compared_with]
        change.thread.comparison = {"models": models, "answers": [str(answer.id)]}
    change.thread.status, change.thread.active_at = Thread.Status.BUSY, turn.ready_at
    change.turn_ready = True


def start_next(change: Change) -> None:
    if turn := _next.first(change.thread.id):
        start(change, turn, turn.messages.get())
    elif takes_notes(change.thread):
        place_notes(change)


def revoke_claim(change: Change) -> None:
    """From here on, whatever the turn's runner still writes is refused."""
    thread = change.thread
    thread.generation, thread.written, thread.notice = thread.generation + 1, 0, ""


def streaming_answer(change: Change) -> Message:
    [answer] = _streaming(change.thread.id)
    return change.track(overlay(answer))


def streaming_id(change: Change) -> UUID:
    [id] = _streaming_id(change.thread.id)
    return id


def extend(change: Change, answer: Message, parts: Sequence[Part], *, deep: bool = True) -> None:
    """Add parts to an answer. A subagent stops as soon as its call has a result, whatever that is."""
    settled = {part["id"] for part in parts if part["type"] == "tool_result"}
    if children := [c["child"] for c in unanswered(answer.parts) if "child" in c and c["id"] in settled]:
        if deep:
            _stop_subagents(change, children)
        else:
            _abandon_subagents(children)
    answer.parts += parts


def end(change: Change, turn: Turn, outcome: Outcome, *, deep: bool = True) -> None:
    """Finish the active turn and its message, keeping the text so far."""
    answer = streaming_answer(change)
    used = outcome.usage if turn.status == Turn.Status.RUNNING else None
    extend(
        change, answer, [_cut_off(call, turn, change.thread) for call in unanswered(answer.parts)], deep=deep
    )
    answer.status = STATUS_BY_REASON.get(outcome.reason, Message.Status.COMPLETE)
    failure = outcome.failure
    answer.error = {"code": failure.code, "detail": failure.detail} if failure else None
    answer.output = outcome.output
    answer.ending = outcome.reason if outcome.reason in Message.Ending.values else None
    answer.model = turn.model
    change.save(answer)

    turn.status, turn.reason, turn.owner = Turn.Status.FINISHED, outcome.reason, None
    if change.thread.wakes_at:  # Calls that a client was given stay: they are part of its response.
        turn.held_calls = None
    turn.finished_at, change.thread.wakes_at = timezone.now(), None
    run_turn_ended_hooks(TurnEnd(change, turn, answer, outcome.reason, used))
    turn.save()
    release_slot(change, turn)
    change.emit(events.TurnFinished(turn.id, outcome.reason, answer.error))
    if outcome.reason not in ("cancelled", "interrupted"):
        mark_unread(change)

    revoke_claim(change)
    change.thread.status, change.thread.question = Thread.Status.IDLE, None
    if outcome.fill:
        change.thread.context = {"used": outcome.fill.used, "window": outcome.fill.window}


def run_turn_ended_hooks(end: TurnEnd) -> None:
    """Call this before the turn is saved, since a feature may change the turn's fields."""
    for hook in turn_ended:
        hook(end)


def cancel_active(change: Change, *, deep: bool = True) -> None:
    """Unless it is `deep`, the turn's subagents only lose their claims: see `subagents.stop_abandoned`."""
    if turn := active_turn(change):
        end(change, turn, Outcome("cancelled"), deep=deep)


def _stop_subagents(change: Change, children: Sequence[str]) -> None:
    active = Turn.objects.active().filter(thread__in=Thread.objects.below(change.thread))
    deep = active.count() <= STOPPED_AT_ONCE
    for child_id in children:
        with suppress(NotFound), changing(child_id) as child:
            cancel_active(child, deep=deep)


def _abandon_subagents(children: Sequence[str]) -> None:
    """From here on they write nothing, and so call no tool."""
    Thread.objects.filter(id__in=children).update(generation=F("generation") + 1, written=0)
    transaction.on_commit(partial(work_left.send, Thread))


def _cut_off(call: ToolCallPart, turn: Turn, thread: Thread) -> ToolResultPart:
    if turn.status != Turn.Status.RUNNING or (thread.question and thread.question["call"] == call["id"]):
        return result_of(call, "The turn was stopped before this call ran.", is_error=True)
    result = result_of(
        call, "The turn ended during this call. The tool may or may not have run.", is_error=True
    )
    result["cut_off"] = True
    return result
