"""An agent's stdin and stdout, as a transport for the protocol's `Connection`.

The package's own transport buffers a line of any length, and reads on whatever it finds.
"""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from sessions_core.acp.faults import GARBAGE, Lost
from sessions_core.programs import Program
from sessions_core.text import storable_json

MESSAGE_BYTES = 4 * 2**20
"""A message is parsed on the event loop, so its size is bounded first."""
UNREAD_BYTES = 64 * 2**20


class Pipe:
    """`lost` is told why there will be no more messages."""

    def __init__(self, program: Program, lost: Callable[[str], None]) -> None:
        self._program = program
        self._lost = lost

    async def send(self, message: dict[str, Any]) -> None:
        # Not drained: an agent that has stopped reading must not hold up a Stop.
        stdin = self._program.stdin
        if stdin.is_closing():
            return
        if stdin.transport.get_write_buffer_size() > UNREAD_BYTES:
            self._lost("has stopped reading its input.")
        else:
            stdin.write(json.dumps(message).encode() + b"\n")

    async def receive(self) -> dict[str, Any] | None:
        try:
            while True:
                # The connection gives each message a task. The last one's goes first, which keeps the order.
                await asyncio.sleep(0)
                if line := (await self._line()).strip():
                    return _parse(line)
        except Lost as fault:
            self._lost(str(fault))
            return None

    async def close(self) -> None:
        self._program.stdin.close()

    async def _line(self) -> bytes:
        try:
            return await self._program.stdout.readuntil()
        except asyncio.LimitOverrunError:
            raise Lost(f"sent more than {MESSAGE_BYTES // 2**20} MB at once, which is too much.") from None
        except asyncio.IncompleteReadError:
            await self._program.exits()
            status = self._program.status
            raise Lost("closed its output." if status is None else f"exited with status {status}.") from None


def _parse(line: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        message = storable_json(json.loads(line))
        is_rpc = isinstance(message, dict) and message.get("jsonrpc") == "2.0"
        if is_rpc and isinstance(message.get("error", {}), dict):
            return dict(message)
    raise Lost(f"{GARBAGE}: {line.decode(errors='replace')}")
