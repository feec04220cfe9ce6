"""Calls a tool of a server that people sign in to, as the person whose turn it is."""

from collections.abc import Awaitable, Callable

from sessions_core.late_imports import import_in_thread
from sessions_core.tools import ToolError, ToolResult
from sessions_core.tools.mcp import ServerSpec
from sessions_core.tools.tool import Visit
from threads.models import Turn
from threads.runtime.turn_call import TurnCall
from threads.tools.models import McpServer
from threads.tools.sign_ins import page_url
from threads.tools.token_store import TokenStore


async def call_as_person(
    server: McpServer, call: TurnCall, request: Callable[[ServerSpec], Awaitable[str | ToolResult]]
) -> str | ToolResult:
    await import_in_thread("threads.tools.oauth")
    from threads.tools.oauth import Account, SignInNeeded

    store = await call.lanes.read(_store, server, call)
    try:
        return await Account(store).attempt(request)
    except SignInNeeded:
        text = f"{call.username} needs to sign in to “{server}” before this call can run."
        raise Visit(text, page_url(server)) from None


def _store(server: McpServer, call: TurnCall) -> TokenStore:
    """The server is read again, so that no token goes to an address that it had when the turn began."""
    current = McpServer.objects.filter(id=server.pk, signs_in=True).first()
    user_id = Turn.objects.filter(id=call.writer.claim.turn_id).values_list("user_id", flat=True).first()
    if current is None:
        raise ToolError(f"The MCP server “{server}” has just been changed.")
    if user_id is None:
        raise ToolError(f"The MCP server “{server}” needs a person's sign-in, and this turn is nobody's.")
    return TokenStore(current, user_id, call.lanes.read, call.lanes.write)
