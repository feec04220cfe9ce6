"""Against servers that are built on the SDK."""

import asyncio
import json
import socket
import sys

import pytest
import uvicorn
from mcp.server.mcpserver import MCPServer

from sessions_core.tools import ToolError
from sessions_core.tools.mcp import ServerSpec, discover


async def test_the_published_time_server_answers_and_reports_its_errors(workspace):
    spec = ServerSpec("time", sys.executable, ("-m", "mcp_server_time"))
    result = await workspace.call(spec, "get_current_time", {"timezone": "Asia/Tokyo"})
    assert json.loads(result)["datetime"].endswith("+09:00")
    with pytest.raises(ToolError, match="Nowhere"):
        await workspace.call(spec, "get_current_time", {"timezone": "Nowhere"})


@pytest.mark.parametrize(
    ("app", "path"), [(MCPServer.streamable_http_app, "mcp"), (MCPServer.sse_app, "sse")]
)
async def test_the_sdks_http_server_is_discovered_and_called(workspace, app, path):
    adder = MCPServer("adder")

    @adder.tool()
    def add(a: int, b: int) -> int:
        """Adds."""
        return a + b

    server = uvicorn.Server(uvicorn.Config(app(adder), log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        spec = ServerSpec("adder", url=f"http://127.0.0.1:{listener.getsockname()[1]}/{path}")
        serving = asyncio.create_task(server.serve([listener]))
        try:
            [tool] = await discover(spec, 20)
            assert (tool.name, tool.description, tool.parameters["required"]) == ("add", "Adds.", ["a", "b"])
            assert await workspace.call(spec, "add", {"a": 2, "b": 3}) == "5"
        finally:
            await workspace.close()
            server.should_exit = True
            await serving
