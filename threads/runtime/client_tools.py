"""The tools and the agent of a turn that an OpenAI client asked for."""

from collections.abc import Sequence
from copy import copy
from typing import Any

from sessions_core.model import ToolSpec
from sessions_core.options import Options
from sessions_core.tools.tool import Call, Suspend, Tool
from threads.models import Agent

WITHHELD = ("wait",)
"""No request could stay open for as long as an agent may sleep."""


def is_bare(options: Options) -> bool:
    """The client named a model. It gets nothing of the agent that carries it, and nothing personal."""
    return options.get("client") == "model"


def bared(agent: Agent) -> Agent:
    """Only its model and its limits. Never save it."""
    bare = copy(agent)
    bare.instructions, bare.temperature = "", None
    return bare


def with_client_tools(tools: Sequence[Tool], options: Options) -> Sequence[Tool]:
    """A client's tool takes the place of the agent's own of that name."""
    if "client" not in options:
        return tools
    theirs = [
        Tool(ToolSpec(tool["name"], tool["description"], tool["parameters"]), _hand_over, repeatable=True)
        for tool in options.get("tools", ())
    ]
    taken = {*WITHHELD, *(tool.spec.name for tool in theirs)}
    return [*(tool for tool in tools if tool.spec.name not in taken), *theirs]


async def _hand_over(arguments: dict[str, Any], call: Call) -> str:
    raise Suspend
