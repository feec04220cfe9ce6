"""What is new to one member of a thread. No other member learns of it."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext as _

from threads.actions import limits, runs, tree
from threads.log.overlay import overlay
from threads.log.transactions import reading, writing
from threads.models import Agent, Member, Message, Role, Thread
from threads.models.agent import DEFAULT_AGENT
from threads.refusals import Conflict, Invalid


@dataclass(frozen=True, slots=True)
class Missed:
    first: UUID | None = None
    count: int = 0
    """Of the messages from `first` on that aren't the member's own."""


def missed_by(member: Member) -> Missed:
    """Only the active branch counts, and a branch that somebody goes back to is no news."""
    if not member.unread:
        return Missed()
    with reading():
        branch, own = member.thread.messages.branch(), Q(author_id=member.user_id)
        others = branch.exclude(own)
        if member.read_seq is not None:
            new = others.filter(seq__gt=member.read_seq)
        elif (written := branch.filter(own).values_list("position", flat=True).last()) is not None:
            # The mark is older than `read_seq`. They were there when they last wrote.
            new = others.filter(position__gt=written)
        else:
            new = others
        if (first := new.values_list("id", "position").first()) is None:
            return Missed()
        return Missed(first[0], others.filter(position__gte=first[1]).count())


def messages_since(member: Member, since: UUID | str | None) -> list[Message]:
    """From a message, or else the first new one, to the end: also what streams or waits to be placed."""
    with reading():
        if (since := since or missed_by(member).first) is None:
            raise Conflict(_("Nothing in this thread is new to you."))
        if (position := tree.named_message(member.thread, since).position) is None:
            raise Conflict(_("That message is not on the active branch."))
        messages = member.thread.messages
        waiting = messages.filter(status=Message.Status.QUEUED).order_by("created_at")
        return [*map(overlay, messages.branch().filter(position__gte=position)), *waiting]


def admit_summary(member: Member) -> Agent:
    """The agent whose model may summarize for this member. Nothing is reused, so it counts as a turn does."""
    agent = _agent_for(member.thread, member)
    with writing():
        limits.admit(member.user_id)
    return agent


def _agent_for(thread: Thread, member: Member) -> Agent:
    """The thread's agent may be closed to somebody who may read the thread."""
    try:
        return runs.permit_thread(thread, member.user_id, Role.VIEWER)
    except Invalid:
        names = list(Agent.objects.of_staff().usable_by(member.user_id).values_list("name", flat=True))
        if not names:
            raise
        name = DEFAULT_AGENT if DEFAULT_AGENT in names else names[0]
        return runs.permit(thread, member.user_id, name, Role.VIEWER)
