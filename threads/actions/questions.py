"""A turn that needs a person waits in the database, with no owner and no lease.

An ACP agent's can't, as its request lives in the agent's memory: that turn stays running.
"""

from dataclasses import asdict
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils import timezone
from django.utils.translation import gettext as _

from sessions_core.agent.steps import REJECTED, result_of, unanswered
from sessions_core.parts import ToolCallPart, ToolResultPart
from sessions_core.ports import Answer, Hold, Pause, Question
from threads.actions import approvals, holds, limits, queue, runs, sleeping
from threads.actions.access import acting
from threads.actions.texts import clean_text
from threads.conf import conf
from threads.hooks import TurnEnd
from threads.log.change import Change
from threads.models import Role, Thread, Turn
from threads.models.ids import new_id
from threads.models.json_types import OpenQuestion
from threads.refusals import Conflict, Forbidden, Invalid
from threads.users import name_of

DECLINED = "This call did not run. The user was asked: %s\nThey answered instead: %s"


def pause_turn(change: Change, pause: Pause) -> None:
    turn, answer, asked = change.thread.turns.active().get(), queue.streaming_answer(change), pause.cause
    if isinstance(asked, Hold):
        turn.held_calls, change.thread.wakes_at = list(asked.call_ids), asked.until
        holds.suspend(change, turn, answer, pause.usage)
        sleeping.yield_to_queue(change)
        return
    if asked.digest:
        name = next(call["name"] for call in unanswered(answer.parts) if call["id"] == asked.call_id)
        approvals.forget_if_changed(change.thread, name, asked.digest)
    question = _open(change, asked)
    if asked.digest:
        question["digest"] = asked.digest
    if asked.url:
        question["url"], question["person"] = asked.url, name_of(turn.user) if turn.user else ""
    holds.suspend(change, turn, answer, pause.usage)


def ask_while_running(change: Change, question: Question) -> None:
    change.thread.turns.active().update(answer=None)
    opened = _open(change, question)
    opened["outside"] = True
    opened["choices"] = [{"id": each.id, "name": each.name, "kind": each.kind} for each in question.choices]
    turn = change.thread.turns.active().get()
    queue.run_turn_ended_hooks(TurnEnd(change, turn, queue.streaming_answer(change), None, None))


def given_answer(turn_id: str) -> Answer | None:
    given = Turn.objects.filter(id=turn_id).values_list("answer", flat=True).first()
    return Answer(**given) if given else None


def close_question(change: Change) -> None:
    change.thread.status, change.thread.question = Thread.Status.BUSY, None


def _open(change: Change, asked: Question) -> OpenQuestion:
    change.thread.status = Thread.Status.WAITING
    question: OpenQuestion = {
        "id": str(new_id()),
        "kind": asked.kind,
        "call": asked.call_id,
        "text": asked.text,
        "options": list(asked.options),
    }
    change.thread.question = question
    return question


def answer(thread_id: UUID | str, user: AbstractBaseUser, question_id: str, text: str) -> None:
    """The first answer wins, and lets the turn go on."""
    with acting(thread_id, user, Role.EDITOR) as change:
        question = change.thread.question
        text = clean_text(text, "text", conf.AGENTSITE_PROMPT_CHARACTERS)
        if question is None or question["id"] != question_id:
            raise Conflict(_("That question is not open. Someone may have answered it already."))
        if "approvers" in question:
            detail = _("This call needs approval from the group “%s”, whose members decide in their inbox.")
            raise Forbidden(detail % question["approvers"])
        give(change, question, user, text)


def give(change: Change, question: OpenQuestion, user: AbstractBaseUser, text: str) -> None:
    """Store the answer to the open question. The caller has checked that this person may give it."""
    thread = change.thread
    turn = thread.turns.active().get()
    if "url" in question and user.pk != turn.user_id:
        raise Forbidden(_("Only %s can settle this. You can stop the answer.") % question["person"])
    if "approvers" in question:
        turn.admitted = False  # The asker's quota is checked as it goes on, so no approver learns of it.
    else:
        limits.check_quotas(turn.user_id)
    if question["kind"] == "question":
        _permit_reply(thread, turn, user)
    approves = question["kind"] == "approval" and _approves(question, text)
    message = queue.streaming_answer(change)
    call = next(part for part in message.parts if part.get("id") == question["call"])
    if approves:
        call["approved_by"] = name_of(user)
    if turn.status == Turn.Status.RUNNING:
        # Only its runner may add a part, since it numbers the deltas that are on their way.
        turn.answer = asdict(Answer(text, name_of(user)))
    else:
        if "url" in question:
            message.parts.append(_answered(call, DECLINED % (question["text"], text), user, is_error=True))
        elif question["kind"] == "question":
            message.parts.append(_answered(call, text, user))
        elif text == "reject":
            message.parts.append(_answered(call, REJECTED, user, is_error=True))
        elif text == "always":
            approvals.allow(thread, call["name"], question.get("digest"))
        turn.status, turn.ready_at, change.turn_ready = Turn.Status.READY, timezone.now(), True
    turn.save(update_fields=["answer", "status", "ready_at", "admitted"])
    change.save(message)
    close_question(change)


def _permit_reply(thread: Thread, turn: Turn, user: AbstractBaseUser) -> None:
    """The words reach the model, as a prompt's do. But picking another agent would not help here."""
    try:
        runs.permit_like(thread, turn, user.pk)
    except Invalid:
        raise Invalid(
            _("You may not use the agent that asks, so someone else must answer."), "agent"
        ) from None


def _approves(question: OpenQuestion, text: str) -> bool:
    allows: dict[str, bool] = {option: option != "reject" for option in question["options"]}
    allows |= {choice["id"]: choice["kind"].startswith("allow") for choice in question.get("choices", ())}
    if text not in allows:
        raise Invalid(_("Answer with one of: %s.") % ", ".join(allows), "text")
    return allows[text]


def _answered(
    call: ToolCallPart, content: str, user: AbstractBaseUser, is_error: bool = False
) -> ToolResultPart:
    result = result_of(call, content, is_error=is_error)
    result["answered_by"] = name_of(user)
    return result
