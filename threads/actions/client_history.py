"""The messages that an OpenAI client's request brings, or refers to, on their way into a thread."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from uuid import UUID

import orjson
from django.utils.translation import gettext as _

from sessions_core.agent.steps import result_of, unanswered
from sessions_core.parts import AttachmentShape, Part, text_of
from threads.actions.forks import LEFT_BEHIND, carry_attachments
from threads.hooks import prompt_fields
from threads.log.overlay import overlay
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


def copies_through(thread_id: UUID, last_id: UUID, results: Mapping[str, str]) -> list[Message]:
    """Unsaved copies of the branch that ends in a message, whose calls get these results instead."""
    parents = dict(Message.objects.filter(thread=thread_id).values_list("id", "parent_id"))
    path = [last_id]
    while parent_id := parents[path[-1]]:
        path.append(parent_id)
    found = Message.objects.in_bulk(path)
    copies = [_copy(overlay(found[id])) for id in reversed(path)]
    last = copies[-1]
    last.parts = [part for part in last.parts if part["type"] != "tool_result" or part["id"] not in results]
    not_run = _("The conversation was copied before this call had a result.")
    last.parts += [
        result_of(call, results.get(call["id"], not_run), is_error=call["id"] not in results)
        for call in unanswered(last.parts)
    ]
    if results:
        last.status = Message.Status.COMPLETE
    return copies


def _copy(message: Message) -> Message:
    carried = ("role", "author_id", "note", "status", "mentions", "attachments", "error", "ending", "model")
    parts = [{key: part[key] for key in part if key not in LEFT_BEHIND} for part in message.parts]
    return Message(parts=parts, **{name: getattr(message, name) for name in (*carried, "created_at", "zone")})
