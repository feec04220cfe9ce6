"""Makes, changes and deletes own agents.

These checks give an early, clear error. What keeps an agent within its user's rights is
`threads.actions.derived_agents`, at each turn.
"""

from hashlib import sha256
from secrets import token_hex
from typing import TypedDict, Unpack
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from sessions_core.text import storable
from threads.actions.access import Actor
from threads.actions.derived_agents import usable_base
from threads.actions.offers import with_model
from threads.actions.texts import clean_text
from threads.log.transactions import writing
from threads.models import Agent, AgentMember, Role
from threads.models.agent import DEFAULT_AGENT, OWN_PREFIX
from threads.own_agents.access import changing_agent, own_agent, tell
from threads.own_agents.choices import tools_of
from threads.projects.actions import INSTRUCTIONS_LENGTH, project_membership
from threads.refusals import Conflict, Invalid, NotFound

TITLE_LENGTH = 100
DESCRIPTION_LENGTH = 300
MAX_OWNED = 200


class Fields(TypedDict, total=False):
    title: str
    description: str
    instructions: str
    based_on: str
    model: str | None
    tools: list[str] | None
    project: UUID | str | None


def instructions_version(agent: Agent) -> str:
    return sha256(agent.instructions.encode()).hexdigest()[:16]


def create_agent(user: AbstractBaseUser, name: str = "", **fields: Unpack[Fields]) -> Agent:
    """Its name is random, since the members of a thread see the name of its agent."""
    agent = Agent(name=name or OWN_PREFIX + token_hex(8), instructions="")
    fields.setdefault("based_on", _first_base(user))
    _apply(agent, user, fields)
    with writing():
        if AgentMember.objects.filter(user_id=user.pk, role=Role.OWNER).count() >= MAX_OWNED:
            raise Conflict(_("You can own at most %d agents. Delete one first.") % MAX_OWNED)
        agent.save()
        agent.members.create(user_id=user.pk, role=Role.OWNER)
        tell([user.pk])
    return agent


def update_agent(
    name: str, user: AbstractBaseUser, version: str | None = None, **fields: Unpack[Fields]
) -> Agent:
    """With the version that they were written from, new instructions never replace someone else's."""
    if fields.get("tools"):
        # The first look at the tools imports them, which is too slow for a transaction.
        _apply(own_agent(name, user, Role.EDITOR), user, fields)
    with changing_agent(name, user, Role.EDITOR) as agent:
        stale, stored = version not in (None, instructions_version(agent)), agent.instructions
        _apply(agent, user, fields)
        if stale and agent.instructions != stored:
            raise Conflict(_("Someone else changed the instructions meanwhile, so yours were not saved."))
        agent.save()
    return agent


def delete_agent(name: str, actor: Actor) -> None:
    """Its threads are kept, and ask for another agent at their next prompt."""
    with changing_agent(name, actor, Role.OWNER) as agent:
        agent.delete()


def base_for(name: str, user: AbstractBaseUser) -> Agent:
    if (base := usable_base(storable(name), user.pk)) is None:
        detail = _("The base must be one of the staff’s agents that you may use, and no ACP agent.")
        raise Invalid(detail, "based_on")
    return base


def _first_base(user: AbstractBaseUser) -> str:
    names = Agent.objects.of_staff().usable_by(user.pk).filter(command="").values_list("name", flat=True)
    return DEFAULT_AGENT if DEFAULT_AGENT in names else next(iter(names), DEFAULT_AGENT)


def _apply(agent: Agent, user: AbstractBaseUser, fields: Fields) -> None:
    """Only what changes is checked, so an editor can keep a choice that they could not have made."""
    if "title" in fields:
        agent.title = clean_text(fields["title"], "title", TITLE_LENGTH).strip()
    if "description" in fields:
        agent.description = clean_text(fields["description"], "description", DESCRIPTION_LENGTH, blank=True)
    if "instructions" in fields:
        agent.instructions = clean_text(
            fields["instructions"], "instructions", INSTRUCTIONS_LENGTH, blank=True
        )

    based_on = fields.get("based_on", agent.based_on)
    if rebased := not agent.based_on or based_on != agent.based_on:
        agent.based_on = base_for(based_on, user).name
    model = fields.get("model", agent.model) or ""
    if model and (rebased or model != agent.model):
        with_model(base_for(based_on, user), storable(model), user.pk)
    agent.model = storable(model)
    if "tools" in fields:
        _set_tools(agent, user, fields["tools"])
    if "project" in fields:
        _set_project(agent, user, fields["project"])


def _set_tools(agent: Agent, user: AbstractBaseUser, names: list[str] | None) -> None:
    if added := set(names or ()) - set(agent.only_tools or ()):
        base = base_for(agent.based_on, user)
        if unknown := added - {tool.spec.name for tool in tools_of(base, user)}:
            facts = {"base": base, "tool": storable(min(unknown))[:80]}
            raise Invalid(_("“%(base)s” gives you no tool “%(tool)s”.") % facts, "tools")
    agent.only_tools = None if names is None else sorted(set(names))


def _set_project(agent: Agent, user: AbstractBaseUser, project_id: UUID | str | None) -> None:
    if project_id is None:
        agent.project_id = None
    elif str(project_id) != str(agent.project_id):
        try:
            agent.project_id = project_membership(project_id, user).project_id
        except NotFound as missing:
            raise Invalid(missing.detail, "project") from None
