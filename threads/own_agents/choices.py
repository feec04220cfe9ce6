"""The tools that a person can give an agent of their own."""

from contextlib import suppress
from dataclasses import replace

from django.contrib.auth.base_user import AbstractBaseUser

from sessions_core.tools import Policy, Tool, strictest
from threads.models import Agent
from threads.projects.models import ProjectMember
from threads.refusals import Unavailable
from threads.runtime.toolsets import BrokenToolset, offered_tools
from threads.tools.models import McpTool


def import_tools() -> None:
    """Call it before a transaction that looks at the tools, since the first look is slow."""
    with suppress(BrokenToolset):  # `tools_of` reports it.
        offered_tools(None)


def tools_of(base: Agent, user: AbstractBaseUser) -> list[Tool]:
    """All that the base can get in this person's threads and doesn't deny, each with its policy there."""
    projects = ProjectMember.objects.filter(user_id=user.pk).values("project")
    foreign = McpTool.objects.exclude(server__agents=base).exclude(server__projects__in=projects)
    hidden = {tool.qualified_name for tool in foreign.select_related("server")}
    try:
        offered = offered_tools(base)
    except BrokenToolset as error:
        raise Unavailable(str(error)) from error
    tools = (
        replace(tool, policy=_policy(tool, base)) for name, tool in offered.items() if name not in hidden
    )
    return sorted((tool for tool in tools if tool.policy != Policy.DENY), key=lambda tool: tool.spec.name)


def _policy(tool: Tool, base: Agent) -> Policy:
    policy = Policy(base.tools.get(tool.spec.name, tool.policy))
    if tool.spec.name in base.approvers:
        policy = strictest(Policy.CONFIRM, policy)
    return strictest(tool.policy, policy) if tool.only_stricter else policy
