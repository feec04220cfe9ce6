"""A server as a child process.

The SDK's own transport buffers a line of any length, passes stderr on unscrubbed, and leaves the
children of a server that exits by itself.
"""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
import mcp_types as types
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp.shared.message import SessionMessage

from sessions_core.programs import Program
from sessions_core.tools.mcp.faults import GARBAGE, MESSAGE_BYTES, OUR_VERDICT, TOO_LARGE, Lost
from sessions_core.tools.mcp.spec import ServerSpec

MOST_STRAY_LINES = 1000
LONGEST_SKIPPED_LINE = 100 * MESSAGE_BYTES
EDGE_BYTES = 100

# An answer's id comes before or after its result, so it can be found without reading the result.
_VERSION = rb'"jsonrpc"\s*:\s*"2\.0"'
_ID_FIRST = re.compile(rb'\A\s*\{\s*(?:%b\s*,\s*)?"id"\s*:\s*(\d+)\s*,(?!\s*"method")' % _VERSION)
_ID_LAST = re.compile(rb'"id"\s*:\s*(\d+)\s*(?:,\s*%b\s*)?\}\s*\Z' % _VERSION)


class Child:
    """`ending` is empty while the server lives, and then says how it ended."""

    _process: Program

    def __init__(self, spec: ServerSpec) -> None:
        self._spec = spec
        self.ending = ""

    def cause_of_end(self) -> str:
        words = self._spec.scrub(self._process.last_words).strip()[-400:]
        return f"{self.ending} Its last words: {words}" if words else self.ending

    @asynccontextmanager
    async def run(self) -> AsyncIterator[Any]:
        spec = self._spec
        try:
            self._process = await Program.start([spec.command, *spec.args], dict(spec.env), MESSAGE_BYTES)
        except OSError as error:
            raise Lost(f"could not be started ({spec.command}: {error.strerror}).") from None
        inbox, received = anyio.create_memory_object_stream[SessionMessage]()
        sent, outbox = anyio.create_memory_object_stream[SessionMessage]()
        try:
            with inbox, received, sent, outbox:
                async with anyio.create_task_group() as pumps:
                    pumps.start_soon(self._read, inbox)
                    pumps.start_soon(self._write, outbox)
                    yield received, sent
                    pumps.cancel_scope.cancel()
        finally:
            await self._process.end()

    async def _write(self, outbox: MemoryObjectReceiveStream[SessionMessage]) -> None:
        stdin = self._process.stdin
        async for item in outbox:
            # Not drained: a server that has stopped reading must not hold up the cancelling of a call.
            if not stdin.is_closing():
                stdin.write(item.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n")

    async def _read(self, inbox: MemoryObjectSendStream[SessionMessage]) -> None:
        with inbox, suppress(anyio.BrokenResourceError):
            try:
                while True:
                    await inbox.send(SessionMessage(await self._next_message()))
            except Lost as fault:
                self.ending = str(fault)
            except asyncio.IncompleteReadError:
                await self._process.exits()
                status = self._process.status
                self.ending = "closed its output." if status is None else f"exited with status {status}."

    async def _next_message(self) -> types.JSONRPCMessage:
        """Passes over stray lines, as many servers print a banner or a log where they shouldn't."""
        for _ in range(MOST_STRAY_LINES):
            try:
                line = await self._process.stdout.readuntil()
            except asyncio.LimitOverrunError:
                if verdict := _verdict(*await self._skip_line(), TOO_LARGE):
                    return verdict
                raise Lost(TOO_LARGE) from None
            with suppress(ValueError):
                return types.jsonrpc_message_adapter.validate_json(line, by_name=False)
            if b'"jsonrpc"' in line and (verdict := _verdict(line[:EDGE_BYTES], line[-EDGE_BYTES:], GARBAGE)):
                return verdict
            await asyncio.sleep(0)
        raise Lost(GARBAGE)

    async def _skip_line(self) -> tuple[bytes, bytes]:
        """Keeps only the line's two ends."""
        stdout = self._process.stdout
        head = tail = await stdout.readexactly(EDGE_BYTES)
        for _ in range(LONGEST_SKIPPED_LINE // MESSAGE_BYTES):
            try:
                return head, (tail + await stdout.readuntil())[-EDGE_BYTES:]
            except asyncio.LimitOverrunError as overrun:
                tail = (await stdout.readexactly(overrun.consumed))[-EDGE_BYTES:]
        raise Lost(TOO_LARGE)


def _verdict(head: bytes, tail: bytes, fault: str) -> types.JSONRPCError | None:
    """An error for the one call that this line was meant to answer, if that can be told."""
    if found := _ID_FIRST.search(head) or _ID_LAST.search(tail):
        error = types.ErrorData(code=OUR_VERDICT, message=fault)
        return types.JSONRPCError(jsonrpc="2.0", id=int(found[1]), error=error)
    return None
