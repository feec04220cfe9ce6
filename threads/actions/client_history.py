"""The messages that an OpenAI client's request brings, on their way into a thread."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import orjson

from sessions_core.parts import AttachmentShape, Part, text_of
from threads.actions.forks import carry_attachments
from threads.hooks import prompt_fields
from threads.models import Message, Thread
from threads.search.indexing import index_messages
from threads.users import UserId


@dataclass(slots=True)
class Said:
    """A user's message, or one step of an assistant's with the results of its calls."""

    role: str
    parts: list[Part]
    files: list[tuple[str, bytes]] = field(default_factory=list)
    """Each with its name."""
    uploads: list[AttachmentShape] = field(default_factory=list)
    """Those files, once they are stored."""

    @property
    def is_blank(self) -> bool:
        has_calls = any(part["type"] == "tool_call" for part in self.parts)
        return not (self.files or has_calls or text_of(self.parts).strip())

    def message(self, thread: Thread, user_id: UserId) -> Message:
        return Message(
            thread=thread,
            role=self.role,
            author_id=user_id if self.role == Message.Role.USER else None,
            status=Message.Status.COMPLETE,
            parts=self.parts,
            attachments=prompt_fields["attachments"](thread, user_id, [file["id"] for file in self.uploads]),
        )


def digest_of(conversation: Sequence[Said]) -> str:
    described = [
        (said.role, said.parts, [hashlib.sha256(content).hexdigest() for _name, content in said.files])
        for said in conversation
    ]
    return hashlib.sha256(orjson.dumps(described)).hexdigest()


def store(thread: Thread, messages: Sequence[Message]) -> None:
    """As a new thread's branch, without events: nobody can be watching a thread that isn't committed yet."""
    for position, message in enumerate(messages):
        message.thread, message.position = thread, position
        message.parent_id = messages[position - 1].id if position else None
    Message.objects.bulk_create(messages)
    carry_attachments(thread, messages)
    index_messages(thread, messages)
