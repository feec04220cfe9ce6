"""Asking aside: the way back from a fork to the thread that it was copied from."""

from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from sessions_core.parts import prose_of
from threads.actions import notes, tree
from threads.actions.access import membership, update_access
from threads.models import Member, Message, Thread
from threads.models.json_types import Aside
from threads.refusals import Conflict, NotFound


def origin_for(fork: Thread, user: AbstractBaseUser) -> Member | None:
    """The user's place in the thread that this one was forked from, if they have one."""
    if fork.origin is None:
        return None
    try:
        update_access(fork.origin["thread"], user.pk)
        return membership(fork.origin["thread"], user)
    except NotFound:
        return None


def post_back(
    fork_id: UUID | str,
    user: AbstractBaseUser,
    message: UUID | str,
    text: str | None = None,
    client_id: str | None = None,
) -> Message:
    """Post an answer, or `text` in its place, as the user's note. The note doesn't name the fork."""
    fork = membership(fork_id, user).thread
    if fork.origin is None:
        raise Conflict(_("This thread is not a fork, so there is nowhere to post back to."))
    answer = tree.named_message(fork, message)
    # A message that came with the copy has no turn.
    if answer.role != Message.Role.ASSISTANT or answer.turn_id is None:
        raise Conflict(_("Only an answer that was given in this fork can be posted back."))
    if answer.status == Message.Status.STREAMING:
        raise Conflict(_("That answer is not finished yet."))
    said = prose_of(answer.parts)
    text = said if text is None else text
    aside = Aside(model=answer.model, edited=text.split() != said.split())
    try:
        return notes.note(fork.origin["thread"], user, text, client_id=client_id, aside=aside).message
    except NotFound:
        raise Conflict(_("The thread that this was forked from is gone, or isn’t shared with you.")) from None
