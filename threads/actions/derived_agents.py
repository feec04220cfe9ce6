"""What a person's own agent amounts to for whoever runs it.

It holds no rights. They come from its base, one of the staff's agents, which that person must be able to use.
"""

from copy import copy

from django.utils.translation import gettext as _

from threads.actions.offers import with_model
from threads.models import Agent
from threads.models.prepared import Prepared
from threads.refusals import Invalid
from threads.users import UserId

_base = Prepared(lambda name, user: Agent.objects.of_staff().usable_by(user).filter(name=name, command=""))


def usable_base(name: str, user_id: UserId | None) -> Agent | None:
    """No ACP agent is a base: its program would heed neither a list of tools nor a model."""
    return _base.first(name, user_id)


def derive(own: Agent, user_id: UserId | None) -> Agent:
    """The base, with the own agent's choices laid over it. Never save it.

    It keeps the base's primary key, so the base's rules hold whether they are columns or relations.
    A refusal says nothing about the agent, since a failed turn shows it to the whole thread.
    """
    if (base := usable_base(own.based_on, user_id)) is None:
        raise Invalid(_("That agent is based on an agent that you may not use. Pick another."), "agent")
    try:
        agent = copy(with_model(base, own.model, user_id))
    except Invalid:
        detail = _("That agent needs a model that is not on offer to you. Pick another.")
        raise Invalid(detail, "agent") from None
    agent.model = own.model or base.model
    agent.name, agent.title, agent.description = own.name, own.title, own.description
    agent.based_on, agent.only_tools, agent.project_id = own.based_on, own.only_tools, own.project_id
    agent.instructions = "\n\n".join(filter(None, [base.instructions, own.instructions]))
    return agent
