from collections.abc import Iterable, Iterator
from functools import partial
from importlib import import_module
from typing import Any

from django.db.models import Q

from sessions_core.model import ToolSpec
from sessions_core.tools import Call, Policy, Tool, ToolResult, registered
from threads import runtime
from threads.conf import conf
from threads.models import Agent, Role, Thread
from threads.models.prepared import Prepared
from threads.runtime.storage import workspace_of
from threads.runtime.toolsets import BrokenToolset
from threads.runtime.turn_call import TurnCall
from threads.tools.models import McpTool
from threads.tools.personal_calls import call_as_person

_attached = Prepared(
    lambda agent, project: McpTool.objects.filter(
        Q(server__agents=agent) | Q(server__projects=project)
    ).values_list("id", flat=True)
)


def built_in_tools(agent: Agent | None, thread: Thread | None) -> Iterable[Tool]:
    # Imported late, since pydantic is slow to import and most commands run no turn.
    from threads.tools import other_threads, planning, subagents, waiting

    return *planning.TOOLS, *subagents.TOOLS, *other_threads.TOOLS, *waiting.tools_in(thread)


def own_tools(agent: Agent | None, thread: Thread | None) -> Iterable[Tool]:
    for module in conf.AGENTSITE_TOOL_MODULES:
        try:
            import_module(module)
        except Exception as error:
            raise BrokenToolset(f"Importing the tools in {module} raised {type(error).__name__}.") from error
    return registered().values()


def mcp_tools(agent: Agent | None, thread: Thread | None) -> Iterator[Tool]:
    """Those of the agent's servers and the project's. Without a thread, any project's."""
    if thread is None:
        offered = Q(server__projects__isnull=False) | (Q(server__agents=agent) if agent else Q())
    elif ids := _ids_in(thread, agent):
        offered = Q(id__in=ids)
    else:
        return
    workspace = workspace_of(thread) if thread else ""
    for stored in McpTool.objects.filter(offered).distinct().select_related("server").order_by("id"):
        spec = ToolSpec(stored.qualified_name, stored.description, stored.parameters)
        run = partial(_call, stored, workspace)
        yield Tool(spec, run, Policy(stored.policy), stored.server.seconds, only_stricter=True)


def _ids_in(thread: Thread, agent: Agent | None) -> list[int]:
    agent_id = agent.id if agent else None
    ids = _attached(agent_id, thread.project_id)
    return _attached(agent_id, None) if ids and _is_withheld(thread) else ids


def _is_withheld(thread: Thread) -> bool:
    """A project's viewers get none of its tools, and neither do the guests in their threads."""
    if thread.project is None:
        return False
    members = thread.project.members
    if asking := members.filter(user__in=thread.turns.active().values("user")).first():
        return asking.role == Role.VIEWER
    owning = thread.root.members.filter(direct_role=Role.OWNER).values("user")
    return members.filter(user__in=owning, role=Role.VIEWER).exists()


async def _call(
    stored: McpTool, workspace_id: str, arguments: dict[str, Any], call: Call
) -> str | ToolResult:
    async with runtime.current().workspaces.open(workspace_id) as workspace:
        request = partial(workspace.call, tool_name=stored.name, arguments=arguments)
        if not stored.server.signs_in:
            return await request(stored.server.spec())
        assert isinstance(call, TurnCall)
        return await call_as_person(stored.server, call, request)
