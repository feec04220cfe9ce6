"""A prompt from a client that keeps the conversation itself, and sends all of it each time."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.auth.base_user import AbstractBaseUser

from threads.actions.access import acting
from threads.actions.prompts import Accepted, IfBusy, prompt
from threads.actions.texts import clean_text
from threads.actions.threads import create_thread
from threads.conf import conf
from threads.log.transactions import writing
from threads.models import Message, Role, Thread
from threads.search.indexing import index_messages


class ClientMessage(NamedTuple):
    role: str
    text: str


def complete(
    user: AbstractBaseUser, agent: str, conversation: Sequence[ClientMessage], thread_id: str | None = None
) -> Accepted:
    """Store all of it or nothing. It ends with the prompt; a thread that exists has its own history."""
    *earlier, last = conversation
    system = "\n\n".join(said.text for said in earlier if said.role not in Message.Role.values)
    instructions = _clean(system)
    with writing():
        if thread_id is None:
            thread = create_thread(user, agent=agent).thread
            _store(thread, user, [said for said in earlier if said.role in Message.Role.values])
            thread_id = str(thread.id)
        with acting(thread_id, user, Role.EDITOR) as change:
            change.thread.agent = agent
            change.thread.instructions = instructions or change.thread.instructions
        return prompt(thread_id, user, _clean(last.text, blank=False), if_busy=IfBusy.REJECT)


def _store(thread: Thread, user: AbstractBaseUser, history: Sequence[ClientMessage]) -> None:
    """Without events: nobody can be watching a thread that isn't committed yet."""
    messages: list[Message] = []
    for said in history:
        if (text := _clean(said.text)).strip():
            message = Message(
                thread=thread,
                parent_id=messages[-1].id if messages else None,
                position=len(messages),
                role=said.role,
                author_id=user.pk if said.role == Message.Role.USER else None,
                status=Message.Status.COMPLETE,
                parts=[{"type": "text", "text": text}],
            )
            messages.append(message)
    Message.objects.bulk_create(messages)
    index_messages(thread, messages)


def _clean(text: str, *, blank: bool = True) -> str:
    return clean_text(text, "messages", conf.AGENTSITE_PROMPT_CHARACTERS, blank=blank)
