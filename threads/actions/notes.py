"""A note: a message to a thread's other members, which starts no turn."""

from collections.abc import Sequence
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils import timezone
from django.utils.translation import gettext as _

from threads.actions import limits, queue
from threads.actions.access import acting, membership, update_access
from threads.actions.marks import mark_unread
from threads.actions.mentions import check_mentions
from threads.actions.named_people import tell_named
from threads.actions.prompts import Accepted, repeated, set_preview
from threads.actions.texts import clean_text
from threads.conf import conf
from threads.hooks import prompt_fields
from threads.log.change import Change
from threads.models import Message, Role
from threads.models.json_types import Aside
from threads.models.message import CLIENT_ID_LENGTH
from threads.refusals import Invalid

MAX_WAITING = 200
"""Every snapshot holds all of them."""


def note(
    thread_id: UUID | str,
    user: AbstractBaseUser,
    text: str,
    *,
    client_id: str | None = None,
    mentions: Sequence[object] = (),
    attachments: Sequence[object] = (),
    aside: Aside | None = None,
) -> Accepted:
    """Store a note. A repeated `client_id` gives the first message again."""
    text = clean_text(text, "text", conf.AGENTSITE_PROMPT_CHARACTERS)
    client_id = clean_text(client_id or "", "client_id", CLIENT_ID_LENGTH, blank=True)
    if refusal := limits.rate_refusal(user.pk):
        update_access(thread_id, user.pk)
        if not repeated(membership(thread_id, user, Role.EDITOR).thread, user, client_id, text, note=True):
            raise refusal
    with acting(thread_id, user, Role.EDITOR) as change:
        thread = change.thread
        message = repeated(thread, user, client_id, text, note=True)
        if message is None:
            limits.count_towards_rate(user.pk)
            message = Message(
                thread=thread,
                role=Message.Role.USER,
                note=True,
                author=user,  # type: ignore[misc]
                parts=[{"type": "text", "text": text}],
                client_id=client_id,
                mentions=check_mentions(thread, mentions),
                attachments=prompt_fields["attachments"](thread, user.pk, attachments),
                aside=aside,
            )
            _post(change, message)
    return Accepted(message, change.thread.seq)


def _post(change: Change, message: Message) -> None:
    thread = change.thread
    if queue.takes_notes(thread):
        queue.place_notes(change)
        message.status = Message.Status.COMPLETE
        queue.place(change, message)
    elif thread.messages.waiting_notes().count() >= MAX_WAITING:
        raise Invalid(_("At most %d notes can wait for an answer to be finished.") % MAX_WAITING, "text")
    else:
        message.status, thread.notes_wait = Message.Status.QUEUED, True
        change.save(message)
    set_preview(thread, message)
    thread.active_at = timezone.now()
    mark_unread(change, message.author_id)
    tell_named(change, message)
