"""A turn that needs a person waits in the database, with no owner and no lease."""

from uuid import UUID

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.utils import timezone
from django.utils.translation import gettext as _

from sessions_core.agent.steps import result_of, unanswered
from sessions_core.parts import ToolCallPart, ToolResultPart
from sessions_core.ports import Pause
from threads.actions import limits, queue
from threads.actions.access import acting
from threads.actions.deliveries import announce_question
from threads.actions.texts import clean_text
from threads.actions.usage import record_turn
from threads.log.change import Change
from threads.models import Role, Thread, Turn
from threads.models.ids import new_id
from threads.refusals import Conflict, Invalid


def pause_turn(change: Change, pause: Pause) -> None:
    turn, asked = change.thread.turns.active().get(), pause.question
    record_turn(change, turn, queue.streaming_answer(change), pause.usage)
    turn.status, turn.owner = Turn.Status.WAITING, None
    turn.save()
    limits.release_slot(change, turn)
    queue.revoke_claim(change)
    change.thread.status = Thread.Status.WAITING
    change.thread.question = {
        "id": str(new_id()),
        "kind": asked.kind,
        "call": asked.call_id,
        "text": asked.text,
        "options": list(asked.options),
    }
    announce_question(change, turn)


def answer(thread_id: UUID | str, user: AbstractBaseUser, question_id: str, text: str) -> None:
    """The first answer wins, and makes the turn ready again."""
    with acting(thread_id, user, Role.EDITOR) as change:
        thread, question = change.thread, change.thread.question
        text = clean_text(text, "text", settings.AGENTSITE_PROMPT_CHARACTERS)
        if question is None or question["id"] != question_id:
            raise Conflict(_("That question is not open. Someone may have answered it already."))
        limits.check_quotas(thread.turns.active().get().user_id)
        message = queue.streaming_answer(change)
        call = next(call for call in unanswered(message.parts) if call["id"] == question["call"])
        if question["kind"] == "question":
            message.parts.append(_answered(call, text, user))
        elif text not in question["options"]:
            raise Invalid(_("Answer with one of: %s.") % ", ".join(question["options"]), "text")
        elif text == "reject":
            message.parts.append(_answered(call, "The user rejected this call.", user, is_error=True))
        else:
            call["approved_by"] = user.get_username()
            if text == "always":
                thread.allowed_tools = sorted({*thread.allowed_tools, call["name"]})
        change.save(message)
        thread.turns.active().update(status=Turn.Status.READY, ready_at=timezone.now())
        thread.status, thread.question, change.turn_ready = Thread.Status.BUSY, None, True


def _answered(
    call: ToolCallPart, content: str, user: AbstractBaseUser, is_error: bool = False
) -> ToolResultPart:
    result = result_of(call, content, is_error=is_error)
    result["answered_by"] = user.get_username()
    return result
