"""All that the agent has said to one prompt, through steering and through turns that continue each other."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from django.utils.translation import gettext as _

from sessions_core.model import Usage
from sessions_core.parts import ToolCallPart
from threads.log.overlay import overlay
from threads.log.shape_types import MessageShape
from threads.log.shapes import message_shape
from threads.log.transactions import reading
from threads.models import Message
from threads.models.json_types import OpenQuestion
from threads.refusals import Conflict, ModelFailed


@dataclass(frozen=True, slots=True)
class Reply:
    seq: int
    question: OpenQuestion | None
    """What holds the thread up, in this prompt's turn or in one before it."""
    text: str = ""
    """A later reading only ever appends to it."""
    answer: MessageShape | None = None
    """The latest of its messages; None while the prompt is queued."""
    reason: str = ""
    """Empty until it is finished."""
    usage: Usage = field(default_factory=Usage)
    wakes_at: datetime | None = None
    """While its own turn sleeps."""
    calls: Sequence[ToolCallPart] = ()
    """Those that it left for the client to run. They stay here once they have results."""
    has_schema: bool = False
    notices: Sequence[str] = ()

    @property
    def is_over(self) -> bool:
        """Nothing more is added to it."""
        return bool(self.reason or self.calls)

    @property
    def content(self) -> str:
        """Its text. With a schema, nothing until there is JSON that fits."""
        if not self.has_schema:
            return self.text
        fits = self.reason == "end_turn" and not self.calls and self.answer
        return json.dumps(fits["output"], ensure_ascii=False) if fits else ""

    def raise_failure(self) -> None:
        if self.answer and self.answer["error"]:
            raise ModelFailed(self.answer["error"]["detail"])


def read_reply(prompt_id: UUID) -> Reply:
    """A turn that has no prompt is named by its first answer."""
    with reading():
        prompt = Message.objects.select_related("thread", "turn").filter(id=prompt_id).first()
        if prompt is None or prompt.turn is None:
            raise Conflict(_("The prompt was removed before it was answered."))
        thread = prompt.thread
        if prompt.status == Message.Status.QUEUED:
            return Reply(thread.seq, thread.question)
        # A turn that continues an interrupted one has its number.
        turns = list(thread.turns.filter(number=prompt.turn.number).order_by("continuations"))
        following = {message.parent_id: message for message in Message.objects.filter(turn__in=turns)}
        last = overlay(prompt)
        text = last.text if last.role == Message.Role.ASSISTANT else ""
        while last.id in following:
            last = overlay(following[last.id])
            if last.role == Message.Role.ASSISTANT:
                text += last.text
            elif text:
                text += "\n\n"
        usage = sum((turn.usage for turn in turns), Usage())
        turn = turns[-1]
        wakes_at = None if turn.reason else thread.wakes_at
        held = () if wakes_at else turn.held_calls or ()
        return Reply(
            thread.seq,
            thread.question,
            text,
            message_shape(last),
            turn.reason,
            usage,
            wakes_at,
            calls=[part for part in last.parts if part["type"] == "tool_call" and part["id"] in held],
            has_schema="schema" in (turn.options or {}),
            notices=[part["text"] for part in last.parts if part["type"] == "notice"],
        )
