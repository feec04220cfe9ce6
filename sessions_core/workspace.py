"""The live state that the sessions of a project share: their connections to MCP servers."""

from contextlib import AbstractAsyncContextManager
from typing import Any

from sessions_core.leases import Leases
from sessions_core.tasks import Background
from sessions_core.tools import ToolError, ToolResult
from sessions_core.tools.mcp import Connection, NotRun, ServerSpec


class Workspace:
    """Holds nothing until a tool is called."""

    def __init__(self, key: str) -> None:
        self.key = key
        self._current: dict[tuple[str, str | None], Connection] = {}
        self._background = Background()
        self._closed = False

    async def call(self, spec: ServerSpec, tool_name: str, arguments: dict[str, Any]) -> str | ToolResult:
        """The tool's result, or `ToolError`. The caller sets the time-out, by cancelling."""
        if connection := self._current.get(spec.key):
            await connection.check()
        try:
            return await self._connection(spec).call(tool_name, arguments)
        except NotRun:
            return await self._connection(spec).call(tool_name, arguments)

    async def close(self) -> None:
        self._closed = True
        for connection in self._current.values():
            connection.close()
        await self._background.wait()

    def _connection(self, spec: ServerSpec) -> Connection:
        if self._closed:
            raise ToolError(f"The MCP server “{spec.name}” was disconnected.")
        if connection := self._current.get(spec.key):
            if connection.usable and connection.spec == spec:
                return connection
            connection.retire()
        connection = self._current[spec.key] = Connection(spec, self._background)
        return connection


class Workspaces:
    """A key's workspace is made for its first holder and closed after its last."""

    def __init__(self) -> None:
        self._leases: Leases[str, Workspace] = Leases(self._make, Workspace.close)

    def open(self, key: str) -> AbstractAsyncContextManager[Workspace]:
        return self._leases.lease(key)

    async def close(self, seconds: float) -> list[str]:
        """Close them all, and return the keys of those that took too long."""
        return await self._leases.close(seconds)

    async def _make(self, key: str) -> Workspace:
        return Workspace(key)
