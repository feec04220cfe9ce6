"""Tokens that no provider reported, guessed from the size of what is stored."""

import math
from collections.abc import Sequence
from contextlib import suppress

from django.db.models import QuerySet, Sum, TextField
from django.db.models.functions import Cast, Length

from sessions_core.agent.window import BYTES_PER_TOKEN, IMAGE_TOKENS
from sessions_core.model import Usage
from sessions_core.parts import Part
from threads.models import Agent, Message, Thread, Turn


def of_turn(thread: Thread, turn: Turn, answer: Message) -> Usage:
    """The whole turn so far. Each of its steps sent the conversation anew."""
    own = thread.messages.filter(turn=turn, role=Message.Role.ASSISTANT)
    before = thread.messages.branch().exclude(id__in=own)
    agent = Agent.objects.filter(name=turn.agent or thread.agent).first()
    preamble = [agent.instructions if agent else "", thread.project.instructions if thread.project else ""]
    preamble.append(thread.instructions)
    if thread.compaction:
        before = before.filter(position__gt=thread.compaction["position"])
        preamble.append(thread.compaction["text"])
    context = _of_text("".join(preamble)) + _of_messages(before) + _of_files(thread, before)
    steered = own.branch().exclude(id=answer.id)
    return _of_steps(context, [part for message in (*steered, answer) for part in message.work])


def _of_steps(context: int, parts: Sequence[Part]) -> Usage:
    sent, written, after_result = context, 0, False
    for part in parts:
        if part["type"] == "tool_result":
            context, after_result = context + _of_text(part["content"]), True
            continue
        if after_result:
            sent, after_result = sent + context, False
        size = _of_text(part["arguments"] if part["type"] == "tool_call" else part["text"])
        context, written = context + size, written + size
    return Usage(sent, written)


def _of_text(text: str) -> int:
    return math.ceil(len(text.encode()) / BYTES_PER_TOKEN)


def _of_messages(messages: QuerySet[Message]) -> int:
    """Measured by the database, since the thread may be long and its lock is held."""
    size = messages.aggregate(size=Sum(Length(Cast("parts", TextField()))))["size"]
    return math.ceil((size or 0) / BYTES_PER_TOKEN)


def _of_files(thread: Thread, messages: QuerySet[Message]) -> int:
    lists = messages.exclude(attachments=[]).values_list("attachments", flat=True)
    tokens = 0
    for file in thread.attachments.filter(id__in=[shape["id"] for shapes in lists for shape in shapes]):
        if file.kind == file.Kind.IMAGE:
            tokens += IMAGE_TOKENS
        elif file.extract:
            with suppress(OSError):
                tokens += math.ceil(file.extract.size / BYTES_PER_TOKEN)
    return tokens
