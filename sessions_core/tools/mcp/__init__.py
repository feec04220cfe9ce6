"""The tools of MCP servers. The SDK is imported only when a server is first connected to."""

from sessions_core.tools.mcp.connection import Connection, NotRun, discover
from sessions_core.tools.mcp.spec import ServerSpec

__all__ = ["Connection", "NotRun", "ServerSpec", "discover"]
