"""A connected server, spoken to through the SDK. Whatever goes wrong leaves here as a `Fault`."""

import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import httpx2
import mcp_types as types
from mcp import Client
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError
from pydantic import ValidationError

from sessions_core.model import ToolSpec
from sessions_core.tools.mcp.faults import (
    CHALLENGED,
    GARBAGE,
    HUNG_UP,
    OUR_VERDICT,
    TOO_LARGE,
    Challenged,
    Declined,
    Fault,
    Lost,
    SessionExpired,
)
from sessions_core.tools.mcp.http import Refused, over_http
from sessions_core.tools.mcp.results import tool_result
from sessions_core.tools.mcp.spec import ServerSpec
from sessions_core.tools.mcp.sse import EventStream
from sessions_core.tools.mcp.stdio import Child
from sessions_core.tools.result import ToolResult

MOST_TOOLS = 500
MOST_PAGES = 50

# The SDK logs URLs and servers' words as they are. Its failures reach us as exceptions, and are scrubbed.
for _name in ("mcp", "client"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)


class Peer:
    def __init__(self, spec: ServerSpec, line: Child | EventStream | None, mode: str) -> None:
        """`line` is what carries all the messages. Streamable HTTP has none."""
        self._spec = spec
        self._line = line
        transport = line.run() if line else over_http(spec)
        # Checking results would run the server's own regular expressions on our event loop.
        self.client = Client(transport, mode=mode, cache=None, validate_tool_results=False)

    @property
    def ended(self) -> bool:
        return bool(self._line and self._line.ending)

    async def call(self, name: str, arguments: dict[str, Any]) -> tuple[ToolResult, bool]:
        """The result, and whether the tool says that it failed."""
        with self.translating():
            result = await self.client.call_tool(name, arguments)
        return tool_result(result, self._scrub), result.is_error

    async def tools(self) -> list[ToolSpec]:
        found: list[ToolSpec] = []
        cursor = None
        for _ in range(MOST_PAGES):
            with self.translating():
                page = await self.client.list_tools(cursor=cursor)
            found += (
                ToolSpec(tool.name, self._scrub(tool.description or ""), self._scrub(tool.input_schema))
                for tool in page.tools
            )
            if len(found) > MOST_TOOLS:
                break
            if not (cursor := page.next_cursor):
                return found
        raise Fault(f"lists more than {MOST_TOOLS} tools, or never ends its list.")

    @contextmanager
    def translating(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise self._fault(error) from None

    def _fault(self, error: BaseException) -> Fault:
        match error:
            case BaseExceptionGroup():
                return self._fault(error.exceptions[0])
            case Fault():
                return error
            case Refused():
                return Fault(str(error)) if error.challenge is None else Challenged(error.challenge)
            case MCPError() if isinstance(self._line, EventStream) and error.error.code == CHALLENGED:
                return Challenged(self._line.challenge)
            case MCPError() if error.error.code == OUR_VERDICT:
                return Fault(error.error.message)
            case _ if self._line and self._line.ending:
                return Lost(self._line.cause_of_end())
            case SessionNotFoundError():
                return SessionExpired("has forgotten the connection.")
            case ConnectionClosedError() if error.__cause__:
                return self._fault(error.__cause__)
            case httpx2.ConnectError() | httpx2.ConnectTimeout():
                return Lost(f"can't be reached ({str(error) or 'no answer'}).")
            case MCPError() if error.error.message.startswith("SSE stream failed"):
                return Fault(f"{TOO_LARGE[:-1]}, or broke its stream.")
            case ConnectionClosedError() | httpx2.TransportError():
                return Lost(HUNG_UP)
            case MCPError() if error.error.code != types.PARSE_ERROR:
                return Declined(f"answered with an error: {error.error.message}")
            case MCPError() | ValidationError():
                # Their texts quote the input cut short, where a part of a secret would go unrecognised.
                return Fault(GARBAGE)
            case _:
                return Lost(f"failed ({type(error).__name__}).")

    def _scrub(self, value: Any) -> Any:
        match value:
            case str():
                return self._spec.scrub(value)
            case list():
                return [self._scrub(item) for item in value]
            case dict():
                return {self._scrub(key): self._scrub(item) for key, item in value.items()}
            case _:
                return value


@asynccontextmanager
async def connect(spec: ServerSpec) -> AsyncIterator[Peer]:
    refusals = []
    for peer in _approaches(spec):
        greeted = False
        try:
            with peer.translating():
                async with peer.client:
                    greeted = True
                    yield peer
            return
        except Declined as refusal:
            if greeted:
                raise
            refusals.append(refusal)
    raise refusals[0]


def _approaches(spec: ServerSpec) -> Iterator[Peer]:
    """The handshake comes first: a server that has dropped it says so, but old ones die of discovery."""
    for mode in ("legacy", "auto"):
        yield Peer(spec, Child(spec) if spec.command else None, mode)
    if not spec.command:
        yield Peer(spec, EventStream(spec), "legacy")
