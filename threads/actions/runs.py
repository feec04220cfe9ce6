"""Who may make a model run. Every path to a model passes `permit`."""

from django.utils.translation import gettext as _

from sessions_core.options import Options
from threads.actions import limits, offers
from threads.actions.access import usable_agent
from threads.models import Agent, Member, Role, Thread, Turn
from threads.models.prepared import Prepared
from threads.refusals import Forbidden, Invalid, Refusal
from threads.users import UserId, active, is_active_in_python

_active_role = Prepared(
    lambda thread, user: Member.objects.filter(active("user"), thread=thread, user=user).values_list(
        "role", flat=True
    )
)


def permit(
    thread: Thread, user_id: UserId | None, agent: str, role: Role = Role.EDITOR, *, model: str | None = None
) -> Agent:
    """The agent, with `model` in place of its own, if this person may have them work in this thread now."""
    # A subagent runs on the right by which its parent does.
    held = _active_role.first(thread.root.id, user_id) if user_id is not None else None
    if held is None or not Role(held).includes(role) or not is_active_in_python(user_id):
        raise Forbidden(_("The person who asked for this may no longer write in this thread."))
    return offers.with_model(usable_agent(agent, user_id), model, user_id)


def permit_thread(thread: Thread, user_id: UserId | None, role: Role) -> Agent:
    """The thread's own agent and model, for work that is no turn."""
    agent = permit(thread, user_id, thread.agent, role)
    return offers.with_model(agent, _thread_model(agent, thread), user_id)


def permit_like(thread: Thread, turn: Turn, user_id: UserId | None) -> Agent:
    """A turn's agent and model, for a person whose words or work join that turn."""
    return permit(thread, user_id, agent_of(thread, turn), model=turn.picked_model)


def permit_turn(thread: Thread, turn: Turn) -> Agent:
    """Check a stored turn again, since rights and quotas may have changed while it waited."""
    agent = permit_like(thread, turn, turn.user_id)
    if not turn.admitted:
        limits.check_quotas(turn.user_id)
    return agent


def may_run(thread: Thread, turn: Turn) -> bool:
    """One that may not stays in the queue, and fails with the reason when it is reached."""
    try:
        permit_turn(thread, turn)
    except Refusal:
        return False
    return True


def new_turn(
    thread: Thread,
    user_id: UserId,
    agent: str | None = None,
    model: str | None = None,
    compare_with: str | None = None,
    options: Options | None = None,
) -> Turn:
    """An unsaved turn that records its person, its agent and its model. The thread's are the default."""
    chosen = permit(thread, user_id, agent or thread.agent)
    if chosen.command and "schema" in (options or ()):
        raise Invalid(_("An ACP agent can't be held to a schema. Choose another agent."), "schema")
    model = model or _thread_model(chosen, thread)
    first = offers.own_model(offers.with_model(chosen, model, user_id))
    if compare_with:
        offers.with_model(chosen, compare_with, user_id, "compare_with")
        if compare_with == first:
            raise Invalid(_("Pick two different models to compare."), "compare_with")
        model = first
    limits.admit(user_id)
    return Turn(
        thread=thread,
        user_id=user_id,
        number=thread.seq,
        agent=chosen.name,
        thread_agent=thread.agent,
        picked_model=model,
        thread_model=thread.model,
        compared_with=compare_with or None,
        admitted=True,
        options=options or None,
    )


def agent_of(thread: Thread, turn: Turn) -> str:
    """Turns that version 1 stored name no agent."""
    return turn.agent or thread.agent


def runs_as(thread: Thread, turn: Turn) -> tuple[object, ...]:
    """What a prompt must have in common with the running turn to join it."""
    return turn.user_id, agent_of(thread, turn), turn.picked_model, turn.compared_with, turn.options


def _thread_model(agent: Agent, thread: Thread) -> str | None:
    """An agent that keeps its own model does so in any thread."""
    return thread.model if offers.takes_any_model(agent) else None
