"""The models that staff offer, for a person to pick in place of an agent's own."""

from copy import copy

from django.utils.translation import gettext as _

from threads.conf import conf
from threads.models import Agent, ProviderModel
from threads.models.agent import DEFAULT_AGENT
from threads.refusals import Invalid
from threads.users import UserId


def offered_to(user_id: UserId | None) -> list[str]:
    """Each as `provider:name`. First comes the default agent's model, for whoever may use that agent."""
    default = Agent.objects.usable_by(user_id).filter(name=DEFAULT_AGENT, command="")
    stored = ProviderModel.objects.offered_to(user_id).order_by("provider__name", "name").full_names()
    return list(dict.fromkeys([*map(own_model, default), *conf.AGENTSITE_MODELS, *stored]))


def offered_model(name: str, user_id: UserId | None, field: str = "model") -> str:
    """The name, if it is on offer to this person."""
    if name not in offered_to(user_id):
        raise Invalid(_("There is no model “%s” on offer to you. Pick another.") % name[:80], field)
    return name


def if_offered(name: str | None, user_id: UserId) -> str | None:
    """What a person's copy of a thread keeps of its model."""
    return name if name and name in offered_to(user_id) else None


def own_model(agent: Agent) -> str:
    """What answers for an agent unless someone picks a model."""
    return agent.acp_name or agent.model or conf.AGENTSITE_MODEL or "local"


def takes_any_model(agent: Agent) -> bool:
    """An agent that names its model keeps it, since that may be the only one trusted with what it reads.

    The default agent is the exception: its model is the site's default, to which the list adds others.
    """
    return not agent.command and (not agent.model or agent.name == DEFAULT_AGENT)


def with_model(agent: Agent, name: str | None, user_id: UserId | None, field: str = "model") -> Agent:
    """The agent as it runs with a model that this person picked, if they may. Never save it."""
    if not name or (name == own_model(agent) and not agent.command):
        return agent
    if not takes_any_model(agent):
        # Without its title, which may be private: a failed turn shows this to the whole thread.
        raise Invalid(_("That agent answers only with its own model."), field)
    changed = copy(agent)
    # The agent's window is that of its own model.
    changed.model, changed.context_tokens = offered_model(name, user_id, field), None
    return changed
