"""Makes, changes and deletes own agents.

These checks give an early, clear error. What keeps an agent within its user's rights is
`threads.actions.derived_agents`, at each turn.
"""

from secrets import token_hex
from typing import TypedDict, Unpack
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from sessions_core.text import storable
from threads.actions.access import Actor
from threads.actions.derived_agents import usable_base
from threads.actions.instructions import rewritten
from threads.actions.offers import with_model
from threads.actions.texts import clean_text
from threads.log.transactions import writing
from threads.models import Agent, AgentMember, Role
from threads.models.agent import DEFAULT_AGENT, OWN_PREFIX
from threads.own_agents.access import changing_agent, tell
from threads.own_agents.choices import import_tools, tools_of
from threads.projects.access import project_membership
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
    """`version` is that of the instructions from which the new ones were written."""
    if fields.get("tools"):
        import_tools()
    with changing_agent(name, user, Role.EDITOR) as agent:
        _apply(agent, user, fields, version)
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


def _apply(agent: Agent, user: AbstractBaseUser, fields: Fields, version: str | None = None) -> None:
    if "title" in fields:
        agent.title = clean_text(fields["title"], "title", TITLE_LENGTH).strip()
    if "description" in fields:
        agent.description = clean_text(fields["description"], "description", DESCRIPTION_LENGTH, blank=True)
    if "instructions" in fields:
        agent.instructions = rewritten(agent.instructions, fields["instructions"], version)
    _set_choices(agent, user, fields)
    if "project" in fields:
        _set_project(agent, user, fields["project"])


def _set_choices(agent: Agent, user: AbstractBaseUser, fields: Fields) -> None:
    """Only what changes is checked, so an editor can keep a choice that they could not have made."""
    based_on = fields.get("based_on", agent.based_on)
    model = storable(fields.get("model", agent.model) or "")
    tools = fields.get("tools", agent.only_tools)
    rebased = not agent.based_on or based_on != agent.based_on
    new_model = model and (rebased or model != agent.model)
    new_tools = set(tools or ()) - set(agent.only_tools or ())
    if rebased or new_model or new_tools:
        base = base_for(based_on, user)
        if new_model:
            with_model(base, model, user.pk)
        if new_tools:
            _require_tools(base, user, new_tools)
        agent.based_on = base.name
    agent.model = model
    agent.only_tools = None if tools is None else sorted(set(tools))


def _require_tools(base: Agent, user: AbstractBaseUser, names: set[str]) -> None:
    if unknown := names - {tool.spec.name for tool in tools_of(base, user)}:
        facts = {"base": base, "tool": storable(min(unknown))[:80]}
        raise Invalid(_("“%(base)s” gives you no tool “%(tool)s”.") % facts, "tools")


def _set_project(agent: Agent, user: AbstractBaseUser, project_id: UUID | str | None) -> None:
    if project_id is None:
        agent.project_id = None
    elif str(project_id) != str(agent.project_id):
        try:
            agent.project_id = project_membership(project_id, user).project_id
        except NotFound as missing:
            raise Invalid(missing.detail, "project") from None
