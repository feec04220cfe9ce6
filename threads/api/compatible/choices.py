"""What a client's `model` may name: an agent, or a model on offer, which then answers bare."""

from django.utils.translation import gettext as _

from threads.actions.offers import offered_to, takes_any_model
from threads.api.compatible.errors import UnknownModel
from threads.models import Agent
from threads.models.agent import DEFAULT_AGENT
from threads.users import UserId


def model_names(user_id: UserId) -> list[str]:
    agents = list(Agent.objects.usable_by(user_id))
    models = offered_to(user_id) if _carrier(agents) else []
    return list(dict.fromkeys([*(agent.name for agent in agents), *models]))


def agent_for(name: str, user_id: UserId) -> Agent:
    """The agent of that name, or else one that can carry that model."""
    usable = Agent.objects.usable_by(user_id)
    agent = usable.filter(name=name).first()
    if agent is None and name in offered_to(user_id):
        agent = _carrier(list(usable))
    if agent is None:
        raise UnknownModel(_("There is no agent or model “%s” that you may use. Pick another.") % name[:50])
    return agent


def _carrier(agents: list[Agent]) -> Agent | None:
    """Every turn has an agent, and only some let a person pick the model."""
    return min(filter(takes_any_model, agents), key=lambda agent: agent.name != DEFAULT_AGENT, default=None)
