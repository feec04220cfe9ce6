"""What a running turn writes between its tokens. Each of these runs inside `turns.claimed`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sessions_core.parts import Mention, Part, ToolCallPart
from sessions_core.ports import Bookmark
from threads.actions import queue
from threads.log.change import Change
from threads.models import Message


def set_notice(change: Change, text: str) -> None:
    change.thread.notice = text


def set_plan(change: Change, entries: list[dict[str, Any]]) -> None:
    """The answer keeps it too, for when its branch is left and taken up again."""
    change.thread.plan = entries
    change.thread.messages.streaming().update(plan=entries)


def add_parts(change: Change, parts: Sequence[Part]) -> Message:
    answer = queue.streaming_answer(change)
    queue.extend(change, answer, parts)
    change.save(answer)
    return answer


def amend_call(change: Change, call: ToolCallPart) -> None:
    answer = queue.streaming_answer(change)
    for part in answer.parts:
        if part["type"] == "tool_call" and part["id"] == call["id"]:
            part.update(call)
    change.save(answer)


def set_bookmark(change: Change, bookmark: Bookmark | None) -> None:
    change.thread.bookmark = asdict(bookmark) if bookmark else None


def set_mentions(change: Change, message_id: str, mentions: Sequence[Mention]) -> None:
    message = change.thread.messages.get(id=message_id)
    message.mentions = list(mentions)
    change.save(message)


def steer(change: Change) -> list[Message]:
    """Let the prompts that steer join the active turn. Returns them, then the answer that follows them."""
    steering = change.thread.turns.queued().filter(steers=True)
    prompts = list(change.thread.messages.queued().filter(turn__in=steering).select_related("author"))
    # A prompt was checked against the thread's agent, and its author may have no right to another.
    if not prompts or change.thread.turns.active().exclude(agent="").exists():
        return []
    turn, answer = change.thread.turns.active().get(), queue.streaming_answer(change)
    answer.status, answer.model = Message.Status.COMPLETE, turn.model
    change.save(answer)
    for prompt in prompts:
        prompt.turn, prompt.status = turn, Message.Status.COMPLETE
    messages = [*prompts, queue.new_answer(turn)]
    queue.place(change, *messages)
    steering.delete()
    return messages
