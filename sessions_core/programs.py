"""Somebody else's program, run as a child that we talk to over its stdin and stdout."""

import asyncio
import os
import signal
import subprocess
import threading
from asyncio.streams import FlowControlMixin
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Self

import anyio

EXIT_SECONDS = 0.75
STDERR_BYTES = 64 * 1024
INHERITED = ("HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER")
"""All that a program gets of our environment, which holds the site's secrets."""


class _Tail(asyncio.Protocol):
    def __init__(self) -> None:
        self.data = b""
        self.ended = asyncio.Event()

    def data_received(self, data: bytes) -> None:
        self.data = (self.data + data)[-STDERR_BYTES:]

    def connection_lost(self, exc: Exception | None) -> None:
        self.ended.set()


class Program:
    """The leader of a process group, which it takes along when it exits.

    Not the loop's own subprocess: uvloop's inherits our descriptors, and gets sockets in place of pipes,
    on which a script's `> /dev/stderr` fails.
    """

    stdin: asyncio.StreamWriter

    def __init__(self, process: "subprocess.Popen[bytes]", line_bytes: int) -> None:
        self.stdout = asyncio.StreamReader(line_bytes)
        self.exited = asyncio.Event()
        self._process = process
        self._stderr = _Tail()
        self._pipes: list[asyncio.BaseTransport] = []
        self._loop = asyncio.get_running_loop()
        threading.Thread(target=self._reap, name="agentsite-reaper", daemon=True).start()

    @classmethod
    async def start(
        cls,
        command: Sequence[str],
        environment: Mapping[str, str],
        line_bytes: int,
        folder: str | None = None,
    ) -> Self:
        """Raises `OSError` if it can't. `line_bytes` is the limit of `stdout`."""
        pipe = subprocess.PIPE
        environment = {name: os.environ[name] for name in INHERITED if name in os.environ} | dict(environment)
        process = subprocess.Popen(  # noqa: ASYNC220  (it returns at the exec, as the loop's own does)
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, cwd=folder, start_new_session=True
        )
        program = cls(process, line_bytes)
        try:
            await program._connect()
        except BaseException:
            program._close()
            raise
        return program

    @property
    def status(self) -> int | None:
        return self._process.returncode

    @property
    def last_words(self) -> str:
        """The end of its stderr."""
        return self._stderr.data.decode(errors="replace")

    async def exits(self) -> None:
        """Give it a moment to exit, and its last words to arrive."""
        with anyio.move_on_after(EXIT_SECONDS, shield=True):
            await self.exited.wait()
            await self._stderr.ended.wait()

    async def end(self) -> None:
        try:
            self.stdin.close()
            await self.exits()
            self._signal(signal.SIGTERM)
            await self.exits()
        finally:
            self._close()
            await self.exits()

    async def _connect(self) -> None:
        loop, process = self._loop, self._process
        stdout = asyncio.StreamReaderProtocol(self.stdout)
        self._pipes.append((await loop.connect_read_pipe(lambda: stdout, process.stdout))[0])
        self._pipes.append((await loop.connect_read_pipe(lambda: self._stderr, process.stderr))[0])
        transport, flow = await loop.connect_write_pipe(FlowControlMixin, process.stdin)
        self._pipes.append(transport)
        self.stdin = asyncio.StreamWriter(transport, flow, None, loop)

    def _close(self) -> None:
        self._signal(signal.SIGKILL)
        for pipe in self._pipes:
            pipe.close()

    def _signal(self, number: int) -> None:
        if self.status is None:
            self._signal_group(number)

    def _signal_group(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, number)

    def _reap(self) -> None:
        self._process.wait()
        self._signal_group(signal.SIGKILL)
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._note_exit)

    def _note_exit(self) -> None:
        self.exited.set()
        self._loop.call_later(EXIT_SECONDS, self._end_output)

    def _end_output(self) -> None:
        """A child that left the group may hold the pipe open, and would hide the exit from our reader."""
        for stdout in self._pipes[:1]:
            stdout.close()
