"""Agents as the API gives them."""

from collections.abc import Sequence
from copy import copy

from django.contrib.auth.base_user import AbstractBaseUser

from threads.actions.derived_agents import derive
from threads.actions.instructions import version_of
from threads.actions.offers import takes_any_model
from threads.log.shapes import Shape
from threads.models import Agent, AgentMember, Role
from threads.own_agents.access import roles_in
from threads.refusals import Invalid
from threads.runtime.catalog import describe_model
from threads.users import username_at


def listed_shapes(agents: Sequence[Agent], user: AbstractBaseUser) -> dict[int, Shape]:
    """By id, in a fixed number of queries. The staff's agents need none."""
    shapes = {agent.id: _shape(agent) for agent in agents if not agent.based_on}
    if own := [agent for agent in agents if agent.based_on]:
        bases = Agent.objects.of_staff().usable_by(user.pk).filter(name__in={each.based_on for each in own})
        models, roles = dict(bases.values_list("name", "model")), roles_in(own, user)
        owning = AgentMember.objects.filter(agent__in=own, role=Role.OWNER).exclude(user=None)
        owners = dict(owning.order_by("-id").values_list("agent", username_at("user")))
        for agent in map(copy, own):
            agent.model = agent.model or models.get(agent.based_on, "")
            place = {"role": roles.get(agent.id, Role.VIEWER), "owner": str(owners.get(agent.id, ""))}
            shapes[agent.id] = {**_shape(agent), **place}
    return shapes


def whole_shape(agent: Agent, user: AbstractBaseUser) -> Shape:
    listed = listed_shapes([agent], user)[agent.id]
    if not agent.based_on:
        return listed
    return {
        **listed,
        "instructions": agent.instructions,
        "instructions_version": version_of(agent.instructions),
        "based_on": agent.based_on,
        "picked_model": agent.model or None,
        "tools": agent.only_tools,
        "project": agent.project_id and str(agent.project_id),
        "problem": _problem(agent, user),
    }


def _problem(agent: Agent, user: AbstractBaseUser) -> str | None:
    try:
        derive(agent, user.pk)
    except Invalid as refusal:
        return refusal.detail
    return None


def _shape(agent: Agent) -> Shape:
    model = {"name": agent.acp_name, "small": False} if agent.command else describe_model(agent.model)
    return {
        "name": agent.name,
        "title": agent.title,
        "description": agent.description,
        "model": model["name"],
        "small": model["small"],
        "takes_any_model": takes_any_model(agent),
    }
