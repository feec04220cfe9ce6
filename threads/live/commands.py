"""The frames that change a thread. Each reads its fields, calls an action, and gives the ack's fields."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from sessions_core.options import with_schema
from threads.actions import branches, marks, notes, prompts, questions
from threads.live.inbound import optional, required
from threads.log.shapes import Shape
from threads.refusals import Invalid


def prompt(thread_id: str, user: AbstractBaseUser, fields: dict[str, Any]) -> Shape:
    if_busy = optional(fields, "if_busy", str) or prompts.IfBusy.QUEUE
    if if_busy not in list(prompts.IfBusy):
        raise Invalid(_("“if_busy” must be one of: %s.") % ", ".join(prompts.IfBusy), "if_busy")
    message = prompts.prompt(
        thread_id,
        user,
        required(fields, "text", str),
        client_id=optional(fields, "client_id", str),
        if_busy=prompts.IfBusy(if_busy),
        mentions=optional(fields, "mentions", list) or (),
        attachments=optional(fields, "attachments", list),
        replaces=optional(fields, "replaces", str),
        timezone=optional(fields, "timezone", str),
        agent=optional(fields, "agent", str),
        model=optional(fields, "model", str),
        compare_with=optional(fields, "compare_with", str),
        options=with_schema(optional(fields, "schema", dict)),
    ).message
    # No seq: a frame that has one belongs to the feed.
    return {"id": message.id, "turn": message.turn_id}


def note(thread_id: str, user: AbstractBaseUser, fields: dict[str, Any]) -> Shape:
    posted = notes.note(
        thread_id,
        user,
        required(fields, "text", str),
        client_id=optional(fields, "client_id", str),
        mentions=optional(fields, "mentions", list) or (),
        attachments=optional(fields, "attachments", list) or (),
    )
    return {"id": posted.message.id}


def cancel(thread_id: str, user: AbstractBaseUser, fields: dict[str, Any]) -> Shape:
    prompts.cancel(thread_id, user, optional(fields, "turn", str))
    return {}


def answer(thread_id: str, user: AbstractBaseUser, fields: dict[str, Any]) -> Shape:
    questions.answer(thread_id, user, required(fields, "question", str), required(fields, "text", str))
    return {}


def continue_answer(thread_id: str, user: AbstractBaseUser, fields: dict[str, Any]) -> Shape:
    return {"turn": branches.continue_answer(thread_id, user).id}


def read(thread_id: str, user: AbstractBaseUser, fields: dict[str, Any]) -> Shape:
    marks.set_marks(thread_id, user, unread=False)
    return {}


COMMANDS: dict[str, Callable[[str, AbstractBaseUser, dict[str, Any]], Shape]] = {
    "prompt": prompt,
    "note": note,
    "cancel": cancel,
    "answer": answer,
    "continue": continue_answer,
    "read": read,
}
