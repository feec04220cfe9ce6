"""One connection to a server, shared by every call that overlaps."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

from sessions_core.late_imports import import_in_thread
from sessions_core.model import ToolSpec
from sessions_core.tasks import Background
from sessions_core.tools.mcp.faults import Challenged, Fault, Lost, SessionExpired
from sessions_core.tools.mcp.spec import ServerSpec
from sessions_core.tools.result import ToolResult
from sessions_core.tools.tool import ToolError

if TYPE_CHECKING:
    from sessions_core.tools.mcp.peer import Peer

logger = logging.getLogger(__name__)

CONNECT_SECONDS = 60
CHECK_SECONDS = 5
GOODBYE_SECONDS = 5


class NotRun(ToolError):
    """The call may be made again, on a new connection."""


class Unauthorized(ToolError):
    """The call has not run, and may be made again with another token."""

    def __init__(self, text: str, challenge: dict[str, str]) -> None:
        super().__init__(text)
        self.challenge = challenge
        """The parameters of the server's `WWW-Authenticate` header."""


class Connection:
    """The SDK must be entered and left by one task, so that task is ours and no caller's."""

    def __init__(self, spec: ServerSpec, background: Background) -> None:
        self.spec = spec
        self._peer: Peer | None = None
        self._failure = "was disconnected."
        self._challenge: dict[str, str] | None = None
        self._settled = asyncio.Event()
        self._users = 0
        self._retired = False
        self._doubted = False
        self._hang_up = asyncio.Event()
        self._task = background.start(self._hold())
        self._task.add_done_callback(lambda _: self._settled.set())

    @property
    def usable(self) -> bool:
        return not (self._retired or self._task.done() or (self._peer and self._peer.ended))

    async def call(self, name: str, arguments: dict[str, Any]) -> str | ToolResult:
        async with self._using() as peer:
            result, failed = await peer.call(name, arguments)
        text = self.spec.scrub(result.text)
        if failed:
            raise ToolError(text or "The tool failed, and gave no reason.")
        return ToolResult(text, result.files) if result.files else text

    async def tools(self) -> list[ToolSpec]:
        async with self._using() as peer:
            return await peer.tools()

    async def check(self) -> None:
        """After a call was given up on, find out whether the whole server hangs, and retire it if so."""
        if self._doubted and self.usable:
            try:
                async with asyncio.timeout(CHECK_SECONDS):
                    await self.tools()
            except (TimeoutError, ToolError):
                self.retire()
            self._doubted = False

    def retire(self) -> None:
        """Close once the calls under way are over."""
        self._retired = True
        if not self._users:
            self.close()

    def close(self) -> None:
        self._retired = True
        if not self._hang_up.is_set():
            self._hang_up.set()
            if not self._settled.is_set():
                self._task.cancel()

    @asynccontextmanager
    async def _using(self) -> AsyncIterator["Peer"]:
        self._users += 1
        try:
            await self._settled.wait()
            if self._peer is None or self._task.done():
                raise Lost(self._failure) if self._challenge is None else Challenged(self._challenge)
            yield self._peer
        except Challenged as fault:
            raise Unauthorized(self._sentence(str(fault)), fault.challenge) from None
        except Fault as fault:
            self._retired |= isinstance(fault, Lost)
            error = NotRun if isinstance(fault, SessionExpired) else ToolError
            raise error(self._sentence(str(fault))) from None
        except asyncio.CancelledError:
            self._doubted = self._peer is not None
            raise
        finally:
            self._users -= 1
            if not self._users and (self._retired or self._peer is None):
                self.close()

    async def _hold(self) -> None:
        try:
            if self.spec.problem:
                raise Lost(self.spec.problem)
            await import_in_thread("sessions_core.tools.mcp.peer")
            from sessions_core.tools.mcp.peer import connect

            async with asyncio.timeout(CONNECT_SECONDS) as limit, connect(self.spec) as self._peer:
                limit.reschedule(None)
                self._settled.set()
                await self._hang_up.wait()
                limit.reschedule(asyncio.get_running_loop().time() + GOODBYE_SECONDS)
        except TimeoutError:
            self._failure = f"didn't answer within {CONNECT_SECONDS} seconds."
        except Challenged as fault:
            # A request that was under way when a greeted connection broke may have run.
            self._challenge = fault.challenge if self._peer is None else None
        except Fault as fault:
            self._failure = str(fault)
            logger.warning("%r", self._sentence(self._failure))

    def _sentence(self, fault: str) -> str:
        return f"The MCP server “{self.spec.name}” {self.spec.scrub(fault)[:1000]}"


async def discover(spec: ServerSpec, seconds: float) -> list[ToolSpec]:
    """Connect, ask for the server's tools, and disconnect."""
    background = Background()
    connection = Connection(spec, background)
    try:
        async with asyncio.timeout(seconds):
            return await connection.tools()
    except TimeoutError:
        raise ToolError(f"The MCP server “{spec.name}” didn't answer within {seconds:g} seconds.") from None
    finally:
        connection.close()
        await background.wait()
