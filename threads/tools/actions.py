"""Keeps an MCP server's stored tools in step with what it offers."""

import asyncio
from dataclasses import dataclass

from django.utils.translation import gettext as _

from sessions_core.tools import Policy, ToolError, strictest
from sessions_core.tools.mcp import discover
from threads.log.transactions import writing
from threads.refusals import NotFound, Unavailable
from threads.runtime.request_seats import leave_seat
from threads.tools.models import McpServer, McpTool

DISCOVERY_SECONDS = 30
LONGEST_NAME = 200


@dataclass(frozen=True)
class Refreshed:
    total: int
    new: list[str]
    changed: list[str]
    gone: list[str]


def refresh_tools(server: McpServer) -> Refreshed:
    """Waits for the server, so call it outside any transaction. A failure leaves the tools as they were."""
    leave_seat()
    try:
        found = asyncio.run(discover(server.spec(), DISCOVERY_SECONDS))
    except ToolError as error:
        raise Unavailable(str(error)) from None
    offered = {spec.name: spec for spec in found}
    if not all(0 < len(name) <= LONGEST_NAME and name.isprintable() for name in offered):
        raise Unavailable(_("The MCP server “%s” has a tool whose name can't be used.") % server.name)
    with writing():
        if not McpServer.objects.select_for_update().filter(id=server.id).first():
            raise NotFound(_("The MCP server “%s” has been deleted.") % server.name)
        stored = {tool.name: tool for tool in McpTool.objects.select_for_update().filter(server=server)}
        changed = []
        for name, spec in offered.items():
            tool = stored.get(name) or McpTool(server=server, name=name)
            if tool.pk:
                if (tool.description, tool.parameters) == (spec.description, spec.parameters):
                    continue
                changed.append(name)
            tool.description, tool.parameters = spec.description, dict(spec.parameters)
            # What was allowed was the tool as it then described itself.
            tool.policy = strictest(tool.policy, Policy.CONFIRM).value
            tool.save()
        gone = sorted(stored.keys() - offered.keys())
        server.tools.filter(name__in=gone).delete()
    return Refreshed(len(offered), sorted(offered.keys() - stored.keys()), changed, gone)
