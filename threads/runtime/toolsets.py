"""Gathers a turn's tools from the features, each with the policy that holds there."""

import logging
from dataclasses import replace
from functools import cache

from sessions_core.tools import Policy, Tool, strictest
from threads import hooks
from threads.actions.approvals import is_allowed
from threads.actions.subagents import MAX_DEPTH, depth_of
from threads.models import Agent, Thread
from threads.runtime.lanes import PASSING_FAULTS

logger = logging.getLogger(__name__)

NOT_COMPARED = ("ask_user", "remember")
"""They are repeatable, but what one model learns by them, or leaves behind, would set the two apart."""


class BrokenToolset(Exception):
    """Its text is shown to people, so it holds nothing secret."""


def offered_tools(agent: Agent | None, thread: Thread | None = None) -> dict[str, Tool]:
    """The features' tools by name, before the agent's policies and the thread's approvals apply."""
    tools: dict[str, Tool] = {}
    for toolset in hooks.toolsets:
        for tool in toolset(agent, thread):
            if tool.spec.name in tools:
                _warn_once(tool.spec.name)
            tools[tool.spec.name] = tool
    return tools


def tools_for_turn(agent: Agent, thread: Thread) -> list[Tool]:
    tools = [
        replace(tool, policy=_policy(tool, agent, thread))
        for tool in offered_tools(agent, thread).values()
        if agent.may_use(tool.spec.name)
    ]
    if thread.comparison:
        # Both models may make the same call, and one of their answers will be set aside.
        return [tool for tool in tools if tool.repeatable and tool.spec.name not in NOT_COMPARED]
    if not (depth := depth_of(thread)):
        return tools
    # Nobody attends a subagent's thread, so it gets nothing that would wait for a person.
    withheld = {"ask_user", "spawn_agent"} if depth >= MAX_DEPTH else {"ask_user"}
    return [tool for tool in tools if tool.policy == Policy.ALLOW and tool.spec.name not in withheld]


def report_problems() -> None:
    try:
        offered_tools(None)
    except BrokenToolset:
        logger.exception("Every turn will fail until its tools can be loaded.")
    except PASSING_FAULTS:
        pass  # The tick reports that.


def _policy(tool: Tool, agent: Agent, thread: Thread) -> Policy:
    """An approval for the thread lifts `confirm`, never `deny`."""
    policy = Policy(agent.tools.get(tool.spec.name, tool.policy))
    if tool.only_stricter:
        policy = strictest(tool.policy, policy)
    return Policy.ALLOW if policy == Policy.CONFIRM and is_allowed(thread, tool) else policy


@cache
def _warn_once(name: str) -> None:
    logger.warning("The site's own tool %s takes the place of the built-in one.", name)
