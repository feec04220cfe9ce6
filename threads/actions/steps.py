"""What a running turn writes between its tokens. Each of these runs inside `turns.claimed`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import takewhile

from sessions_core.model import Usage
from sessions_core.parts import Mention, Part, PlanEntry, result_files
from sessions_core.ports import Bookmark, Outcome
from threads.actions import queue, runs
from threads.actions.marks import mark_unread
from threads.hooks import file_stores
from threads.log.change import Change
from threads.models import Message, Thread
from threads.models.prepared import Prepared

_busy_child = Prepared(
    lambda thread: (
        Thread.objects.filter(parent=thread)
        .exclude(status=Thread.Status.IDLE)
        .values_list("id", flat=True)[:1]
    )
)


def set_notice(change: Change, text: str) -> None:
    change.thread.notice = text


def set_plan(change: Change, entries: list[PlanEntry]) -> None:
    """The answer keeps it too, for when its branch is left and taken up again."""
    change.thread.plan = entries
    change.thread.messages.streaming().update(plan=entries)


def add_parts(change: Change, parts: Sequence[Part]) -> None:
    """The answer so far is read only where a result may have to stop a subagent."""
    if files := result_files(parts):
        file_stores[-1].hand_over(change.thread, files)
    if any(part["type"] == "tool_result" for part in parts) and _busy_child.first(change.thread.id):
        answer = queue.streaming_answer(change)
        queue.extend(change, answer, parts)
        change.save(answer)
    else:
        change.save_parts(queue.streaming_id(change), {"added": list(parts)})


def amend_call(change: Change, values: Mapping[str, object]) -> None:
    """Give new values to the call with that `id`."""
    change.save_parts(queue.streaming_id(change), {"amended": [dict(values)]})


def set_bookmark(change: Change, bookmark: Bookmark | None) -> None:
    change.thread.bookmark = asdict(bookmark) if bookmark else None


def set_mentions(change: Change, message_id: str, mentions: Sequence[Mention]) -> None:
    message = change.thread.messages.get(id=message_id)
    message.mentions = list(mentions)
    change.save(message)


def steer(change: Change, used: Usage) -> list[Message] | None:
    """Let the prompts that steer join the active turn. Returns them, then the answer that follows them.

    A turn runs as one person with one agent and model. So any other prompt ends it and starts its own, giving
    None. Nothing steers answers that are being compared, since both must have had the same prompt.
    """
    thread = change.thread
    if thread.comparison:
        return []
    if not (
        steering := [turn for turn in thread.turns.queued().filter(steers=True) if runs.may_run(thread, turn)]
    ):
        return []
    turn = thread.turns.active().get()
    if "schema" in (turn.options or ()):  # Its answer would end without the JSON that a program waits for.
        return []
    runs_as = runs.runs_as(thread, turn)
    joining = list(takewhile(lambda other: runs.runs_as(thread, other) == runs_as, steering))
    if not joining:
        queue.end(change, turn, Outcome("end_turn", usage=used))
        queue.start(change, steering[0], steering[0].messages.get())
        return None
    prompts = list(thread.messages.queued().filter(turn__in=joining).select_related("author"))
    answer = queue.streaming_answer(change)
    answer.status, answer.model = Message.Status.COMPLETE, turn.model
    change.save(answer)
    for prompt in prompts:
        prompt.turn, prompt.status = turn, Message.Status.COMPLETE
    messages = [*prompts, queue.new_answer(turn)]
    queue.place(change, *messages)
    mark_unread(change, prompts[0].author_id)
    thread.turns.filter(id__in=[other.id for other in joining]).delete()
    return messages
