"""The tools of MCP servers. The SDK is imported only when a server is first connected to."""

from sessions_core.tools.mcp.connection import Connection, NotRun, Unauthorized, discover
from sessions_core.tools.mcp.spec import Bearer, ServerSpec

__all__ = ["Bearer", "Connection", "NotRun", "ServerSpec", "Unauthorized", "discover"]
