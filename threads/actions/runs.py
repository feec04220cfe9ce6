"""Who may make a model run. Every path to a model passes `permit`."""

from django.utils.translation import gettext as _

from threads.actions import limits
from threads.actions.access import usable_agent
from threads.models import Agent, Member, Role, Thread, Turn
from threads.models.prepared import Prepared
from threads.refusals import Forbidden
from threads.users import UserId, active, is_active_in_python

_active_role = Prepared(
    lambda thread, user: Member.objects.filter(active("user"), thread=thread, user=user).values_list(
        "role", flat=True
    )
)


def permit(thread: Thread, user_id: UserId | None, agent: str, role: Role = Role.EDITOR) -> Agent:
    """The agent, if this person may have it and its model work in this thread now."""
    while thread.parent:  # A subagent runs on the right by which its parent does.
        thread = thread.parent
    held = _active_role.first(thread.id, user_id) if user_id is not None else None
    if held is None or not Role(held).includes(role) or not is_active_in_python(user_id):
        raise Forbidden(_("The person who asked for this may no longer write in this thread."))
    return usable_agent(agent, user_id)


def permit_turn(thread: Thread, turn: Turn) -> Agent:
    """Check a stored turn again, since rights and quotas may have changed while it waited."""
    agent = permit(thread, turn.user_id, agent_of(thread, turn))
    if not turn.admitted:
        limits.check_quotas(turn.user_id)
    return agent


def new_turn(thread: Thread, user_id: UserId, agent: str = "") -> Turn:
    """An unsaved turn that records its person and its agent, which is by default the thread's."""
    name = permit(thread, user_id, agent or thread.agent).name
    limits.admit(user_id)
    return Turn(
        thread=thread,
        user_id=user_id,
        number=thread.seq,
        agent=name,
        thread_agent=thread.agent,
        admitted=True,
    )


def agent_of(thread: Thread, turn: Turn) -> str:
    """Turns that version 1 stored name no agent."""
    return turn.agent or thread.agent
