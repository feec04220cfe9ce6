"""What people do to a conversation: prompt, and stop."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from sessions_core import options as turn_options
from sessions_core.options import Options
from sessions_core.ports import Outcome
from threads.actions import limits, queue, runs, sleeping, tree, zones
from threads.actions.access import Actor, acting, membership, update_access
from threads.actions.mentions import check_mentions
from threads.actions.named_people import tell_named
from threads.actions.schemas import check_schema
from threads.actions.texts import clean_text
from threads.conf import conf
from threads.hooks import prompt_fields
from threads.log.change import Change
from threads.log.shapes import Shape, message_shape
from threads.models import Message, Role, Thread, Turn
from threads.models.message import CLIENT_ID_LENGTH
from threads.refusals import Busy, Conflict, Invalid

PREVIEW_LENGTH = 80
MAX_QUEUED = 50


class IfBusy(StrEnum):
    QUEUE = "queue"
    STEER = "steer"
    INTERRUPT = "interrupt"
    REJECT = "reject"


@dataclass(frozen=True, slots=True)
class Accepted:
    message: Message
    seq: int

    def shape(self) -> Shape:
        message = message_shape(self.message)
        return {"message": message, "turn": message["turn"], "seq": self.seq}


def prompt(
    thread_id: UUID | str,
    user: AbstractBaseUser,
    text: str,
    *,
    client_id: str | None = None,
    if_busy: IfBusy = IfBusy.QUEUE,
    mentions: Sequence[object] = (),
    attachments: Sequence[object] | None = None,
    replaces: UUID | str | None = None,
    timezone: str | None = None,
    agent: str | None = None,
    model: str | None = None,
    compare_with: str | None = None,
    options: Options | None = None,
) -> Accepted:
    """Store a prompt with its turn. A repeated `client_id` gives the first message again."""
    text = clean_text(text, "text", conf.AGENTSITE_PROMPT_CHARACTERS)
    client_id = clean_text(client_id or "", "client_id", CLIENT_ID_LENGTH, blank=True)
    # A browser may know a zone that the server doesn't, and its user can do nothing about that.
    timezone = timezone if timezone and zones.is_known(timezone) else None
    if refusal := limits.rate_refusal(user.pk):
        update_access(thread_id, user.pk)
        if not repeated(membership(thread_id, user, Role.EDITOR).thread, user, client_id, text):
            raise refusal
    if options and "schema" in options:
        check_schema(options["schema"], user.pk)
    with acting(thread_id, user, Role.EDITOR) as change:
        message = repeated(change.thread, user, client_id, text)
        if message is None:
            message = Message(
                thread=change.thread,
                role=Message.Role.USER,
                author=user,  # type: ignore[misc]
                parts=[{"type": "text", "text": text}],
                client_id=client_id,
                mentions=check_mentions(change.thread, mentions),
                attachments=prompt_fields["attachments"](change.thread, user.pk, attachments or ()),
            )
            message.turn = turn = runs.new_turn(change.thread, user.pk, agent, model, compare_with, options)
            if timezone:
                zones.remember(user.pk, timezone)
            if replaces is not None:
                _replace(change, replaces, message, if_busy, same_files=attachments is None)
            _submit(change, message, turn, if_busy)
            tell_named(change, message)
        elif options and "schema" in options and options["schema"] != _schema_of(message):
            raise Conflict(_("That client_id belongs to a prompt with another schema, or with none."))
    return Accepted(message, change.thread.seq)


def cancel(thread_id: UUID | str, actor: Actor, turn_id: str | None = None) -> None:
    """Stop the active turn, if it is the one named. Queued prompts go on."""
    with acting(thread_id, actor, Role.EDITOR) as change:
        turn = queue.active_turn(change)
        if turn and turn_id in (None, str(turn.id)):
            queue.end(change, turn, Outcome("cancelled"))
            queue.start_next(change)


def set_preview(thread: Thread, message: Message) -> None:
    thread.preview = thread.preview or Truncator(" ".join(message.text[:400].split())).chars(PREVIEW_LENGTH)


def repeated(
    thread: Thread, user: AbstractBaseUser, client_id: str, text: str, *, note: bool = False
) -> Message | None:
    message = thread.messages.filter(author_id=user.pk, client_id=client_id).first() if client_id else None
    if message and bool(message.note) != note:
        raise Conflict(_("A prompt and a note cannot share a client_id."))
    if message and message.text != text:
        raise Conflict(_("That client_id belongs to a prompt with other text."))
    return message


def _schema_of(message: Message) -> turn_options.Schema | None:
    return message.turn.options.get("schema") if message.turn and message.turn.options else None


def _replace(
    change: Change, old_id: UUID | str, message: Message, if_busy: IfBusy, *, same_files: bool
) -> None:
    """Leave the thread idle just before an earlier prompt, of which `message` is the next version."""
    old = tree.named_message(change.thread, old_id)
    if old.note:
        raise Invalid(_("A note cannot be replaced. Write another."), "replaces")
    if old.role != Message.Role.USER or old.status == Message.Status.QUEUED:
        raise Invalid(_("Only a prompt that has left the queue can be replaced."), "replaces")
    if if_busy == IfBusy.REJECT and change.thread.status != Thread.Status.IDLE:
        raise Busy(_("The agent is still answering in this thread."))
    message.mentions = message.mentions or old.mentions
    if message.turn and old.turn:
        message.turn.options = message.turn.options or turn_options.repeated(old.turn.options) or None
    if same_files:
        message.attachments = old.attachments
    tree.make_way(change, old, message)


def _submit(change: Change, message: Message, turn: Turn, if_busy: IfBusy) -> None:
    thread = change.thread
    set_preview(thread, message)
    if thread.status == Thread.Status.IDLE:
        queue.start(change, turn, message)
    elif if_busy == IfBusy.INTERRUPT:
        queue.cancel_active(change)
        queue.start(change, turn, message)
    elif if_busy == IfBusy.REJECT:
        raise Busy(_("The agent is still answering in this thread."))
    elif thread.wakes_at:
        sleeping.end_for_prompt(change)
        queue.start(change, turn, message)
    elif thread.turns.queued().count() >= MAX_QUEUED:
        raise Invalid(_("A thread queues at most %d prompts.") % MAX_QUEUED, "text")
    else:
        turn.steers, turn.admitted = if_busy == IfBusy.STEER, False
        turn.save()
        message.status = Message.Status.QUEUED
        change.save(message)
