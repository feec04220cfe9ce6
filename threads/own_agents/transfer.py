"""Own agents in the manifest of a person's export."""

import re
from collections.abc import Mapping
from hashlib import sha256
from typing import Any
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from threads.actions.shares import share_shape
from threads.log.shapes import Shape
from threads.log.transactions import writing
from threads.models import Agent, Role
from threads.models.agent import OWN_PREFIX
from threads.own_agents.actions import Fields, base_for, create_agent, update_agent
from threads.own_agents.choices import tools_of
from threads.refusals import Refusal
from threads.users import name_of

OWN_NAME = re.compile(rf"{OWN_PREFIX}[0-9a-f]{{16}}")


def exported_agents(user: AbstractBaseUser) -> list[Shape]:
    owned = Agent.objects.filter(members__user=user.pk, members__role=Role.OWNER)
    return [
        {
            "name": agent.name,
            "title": agent.title,
            "description": agent.description,
            "instructions": agent.instructions,
            "based_on": agent.based_on,
            "model": agent.model or None,
            "tools": agent.only_tools,
            "project": agent.project_id and str(agent.project_id),
            "members": [*map(share_shape, agent.members.select_related("user", "group").order_by("id"))],
        }
        for agent in owned
    ]


def imported_name(user: AbstractBaseUser, exported: str) -> str:
    """What an exported agent is called for this person.

    A file never chooses the name, or it could take over the threads of somebody's deleted agent.
    """
    if not OWN_NAME.fullmatch(exported) or Agent.objects.usable_by(user.pk).filter(name=exported).exists():
        return exported
    return OWN_PREFIX + sha256(f"{user.pk}:{exported}".encode()).hexdigest()[:16]


def import_agent(user: AbstractBaseUser, entry: Mapping[str, Any], projects: Mapping[str, UUID]) -> list[str]:
    """Make it, private, unless it is here already. Returns a note for each thing that was left out."""
    exported = entry.get("name")
    if not (isinstance(exported, str) and OWN_NAME.fullmatch(exported)):
        return [_("The agent has no valid name, and was left out.")]
    name, notes = imported_name(user, exported), list[str]()
    texts: Fields = {
        "title": entry.get("title", ""),
        "description": entry.get("description", ""),
        "instructions": entry.get("instructions", ""),
    }
    try:
        texts["based_on"] = base_for(str(entry.get("based_on")), user).name
    except Refusal:
        notes.append(_("The agent’s base is not open to you here, so it got another."))
    try:
        with writing():
            if Agent.objects.filter(name=name).exists():
                return []
            agent = create_agent(user, name, **texts)
            notes += _choose(agent, user, entry, projects)
    except Refusal as refusal:
        return [_("The agent was left out. %s") % refusal.detail]
    if isinstance(members := entry.get("members"), list) and len(members) > 1:
        notes.append(_("The agent is private to %s until it is shared again.") % name_of(user))
    return notes


def _choose(
    agent: Agent, user: AbstractBaseUser, entry: Mapping[str, Any], projects: Mapping[str, UUID]
) -> list[str]:
    notes, tools, project = list[str](), entry.get("tools"), entry.get("project")
    if tools is not None:
        wanted = set(map(str, tools if isinstance(tools, list) else [tools]))
        offered = {tool.spec.name for tool in tools_of(base_for(agent.based_on, user), user)}
        tools = sorted(wanted & offered)
        if missing := ", ".join(sorted(wanted - offered)):
            notes.append(_("These tools were left out: %s.") % missing[:1000])
    update_agent(agent.name, user, tools=tools)
    try:
        update_agent(agent.name, user, model=str(entry.get("model") or ""))
    except Refusal as refusal:
        notes.append(_("The agent got its base’s model. %s") % refusal.detail)
    try:
        update_agent(agent.name, user, project=projects.get(str(project), str(project)) if project else None)
    except Refusal:
        notes.append(_("The project with the agent’s files is not here, so it has none."))
    return notes
