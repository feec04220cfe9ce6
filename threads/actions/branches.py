"""Going another way from an earlier point. Nothing is overwritten: the old way stays in the tree."""

from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from threads.actions import queue
from threads.actions.access import acting
from threads.log.change import Change
from threads.models import Message, Role, Turn
from threads.refusals import Conflict

UNFINISHED = (Message.Status.FAILED, Message.Status.INTERRUPTED)


def cut_branch(change: Change, position: int) -> None:
    """Take the messages from this position on off the active branch. Every viewer gets a new snapshot."""
    change.thread.messages.filter(position__gte=position).update(position=None)
    if (compaction := change.thread.compaction) and compaction["position"] >= position:
        change.thread.compaction = None
    change.emit("branch.changed")


def retry(thread_id: UUID | str, user: AbstractBaseUser) -> Turn:
    """Go on from the last answer, if it failed. One that holds nothing makes way for the new one."""
    with acting(thread_id, user, Role.EDITOR) as change:
        last = change.thread.messages.branch().last()
        if last is None or last.position is None or last.status not in UNFINISHED:
            raise Conflict(_("The last answer did not fail, so there is nothing to retry."))
        if not last.parts:
            cut_branch(change, last.position)
        turn = Turn(thread=change.thread, user_id=user.pk, number=change.thread.seq)
        queue.start(change, turn)
        return turn
