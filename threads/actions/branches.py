"""Going another way from an earlier point. Nothing is overwritten: the old way stays in the tree.

Each change of branch stops the active turn. Queued prompts go on, on the new branch.
"""

from contextlib import suppress
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from sessions_core.options import after, repeated
from threads.actions import queue, runs, tree
from threads.actions.access import acting, membership
from threads.log.transactions import reading
from threads.models import Message, Role, Thread, Turn
from threads.refusals import Conflict, Invalid, Refusal

UNFINISHED = (Message.Status.FAILED, Message.Status.INTERRUPTED)
LIMITS = (Message.Ending.MAX_TOKENS, Message.Ending.MAX_STEPS)


def switch_branch(
    thread_id: UUID | str, user: AbstractBaseUser, message_id: UUID | str, version: int | None = None
) -> Message:
    """Activate the branch through a message, or through another version of it. Returns that one.

    Naming one of two answers that stand side by side keeps it, and ends their comparison.
    """
    found = None
    with suppress(Refusal), reading():  # The long read comes before the lock, and refusals after.
        thread = membership(thread_id, user, Role.EDITOR).thread
        if _is_off_branch(target := _target(thread, message_id, version)):
            found = tree.path_to_newest(thread, target)
    with acting(thread_id, user, Role.EDITOR) as change:
        target, comparison = _target(change.thread, message_id, version), change.thread.comparison
        if comparison and (_is_off_branch(target) or str(target.id) in comparison["answers"]):
            change.thread.comparison = None
        if _is_off_branch(target):
            tree.activate(change, target, found)
            queue.start_next(change)
            target.refresh_from_db(fields=["position"])
        if queue.takes_notes(change.thread):
            queue.place_notes(change)
        target.thread = change.thread
        return target


def regenerate(
    thread_id: UUID | str,
    user: AbstractBaseUser,
    message_id: UUID | str,
    agent: str | None = None,
    model: str | None = None,
) -> Turn:
    """Start another version of an answer. `agent` and `model` stand in for the thread's, in this turn."""
    with acting(thread_id, user, Role.EDITOR) as change:
        thread = change.thread
        old = tree.named_message(thread, message_id)
        if old.role != Message.Role.ASSISTANT:
            raise Invalid(_("Only an answer can be regenerated."), "message")
        options = repeated(old.turn.options) if old.turn else None
        turn = runs.new_turn(thread, user.pk, agent, model, options=options)
        answer = queue.new_answer(turn)
        tree.make_way(change, old, answer)
        queue.start(change, turn, answer=answer)
        return turn


def retry(thread_id: UUID | str, user: AbstractBaseUser) -> Turn:
    """Go on from the last answer, if it failed. One that holds nothing makes way for the new one."""
    with acting(thread_id, user, Role.EDITOR) as change:
        last = change.thread.messages.branch().without_notes().last()
        if last is None or last.status not in UNFINISHED:
            raise Conflict(_("The last answer did not fail, so there is nothing to retry."))
        turn = _turn_after(change.thread, user, last)
        answer = queue.new_answer(turn)
        if not last.work and not last.children.filter(note=True).exists():
            tree.make_way(change, last, answer)
        queue.start(change, turn, answer=answer)
        return turn


def continue_answer(thread_id: UUID | str, user: AbstractBaseUser) -> Turn:
    """Go on from the last answer, if a limit ended it, with the agent and model that gave it."""
    with acting(thread_id, user, Role.EDITOR) as change:
        thread = change.thread
        last = thread.messages.branch().without_notes().last()
        if last is None or last.ending not in LIMITS:
            raise Conflict(_("The last answer did not stop at a limit, so there is nothing to continue."))
        turn = _turn_after(thread, user, last)
        queue.start(change, turn)
        return turn


def _target(thread: Thread, message_id: UUID | str, version: int | None) -> Message:
    message = tree.named_message(thread, message_id)
    return message if message.status == Message.Status.QUEUED else tree.version_of(thread, message, version)


def _is_off_branch(message: Message) -> bool:
    return message.position is None and message.status != Message.Status.QUEUED


def _turn_after(thread: Thread, user: AbstractBaseUser, answer: Message) -> Turn:
    """With the agent and model that gave the answer, unless others have been picked for the thread since."""
    if (turn := answer.turn) is None:
        return runs.new_turn(thread, user.pk)
    options = after(repeated(turn.options), answer.parts)
    if turn.thread_agent not in (None, thread.agent):
        return runs.new_turn(thread, user.pk, options=options)
    model = turn.picked_model if turn.thread_model == thread.model else None
    return runs.new_turn(thread, user.pk, turn.agent, model, options=options)
