"""What may still be done to a prompt while it waits in the queue."""

from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from threads.actions import queue, runs
from threads.actions.access import acting
from threads.actions.named_people import tell_named
from threads.actions.prompts import IfBusy
from threads.actions.texts import clean_text
from threads.conf import conf
from threads.log import events
from threads.log.change import Change
from threads.models import Message, Role, Turn
from threads.models.ids import parse_id
from threads.refusals import Conflict, Forbidden, NotFound
from threads.search.indexing import discard_pieces


def edit_queued(
    thread_id: UUID | str,
    user: AbstractBaseUser,
    message_id: UUID | str,
    text: str | None = None,
    if_busy: IfBusy | None = None,
) -> Message:
    """Change its text, or how it meets the running turn."""
    with acting(thread_id, user, Role.EDITOR) as change:
        message, turn = _queued(change, user, message_id)
        earlier = message.text
        if text is not None:
            runs.permit_like(change.thread, turn, user.pk)
            if turn.user_id != user.pk:  # Nobody's words run in another's name.
                turn.user_id, turn.admitted = user.pk, False
            text = clean_text(text, "text", conf.AGENTSITE_PROMPT_CHARACTERS)
            message.parts = [{"type": "text", "text": text}]
        if if_busy:
            turn.steers = if_busy == IfBusy.STEER
        if if_busy == IfBusy.INTERRUPT:
            queue.cancel_active(change)
            queue.start(change, turn, message)
        else:
            turn.save()
            change.save(message)
        if text is not None:
            discard_pieces(message)
            tell_named(change, message, earlier)
        return message


def remove_queued(thread_id: UUID | str, user: AbstractBaseUser, message_id: UUID | str) -> None:
    with acting(thread_id, user, Role.EDITOR) as change:
        message, turn = _queued(change, user, message_id)
        change.emit(events.MessageRemoved(message.id))
        discard_pieces(message)
        message.delete()
        turn.delete()


def _queued(change: Change, user: AbstractBaseUser, message_id: UUID | str) -> tuple[Message, Turn]:
    thread, missing = change.thread, _("There is no such message.")
    if (message := thread.messages.filter(id=parse_id(message_id, missing)).first()) is None:
        raise NotFound(missing)
    if message.status != Message.Status.QUEUED or message.turn is None:
        raise Conflict(_("That message is not in the queue, or no longer."))
    if message.author_id != user.pk and not thread.members.filter(user_id=user.pk, role=Role.OWNER).exists():
        raise Forbidden(_("Only its author or an owner of this thread may change a queued prompt."))
    return message, message.turn
