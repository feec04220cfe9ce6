"""A child process that can't outlive its parent. Both ends of the pipe between them are here.

The parent writes one line of JSON to the child's stdin and keeps it open. The system closes it when the
parent ends, even by `kill -9`, and the child then exits. The child reports in lines of JSON on stdout.
"""

import asyncio
import contextlib
import json
import os
import sys
import threading
from collections import deque
from typing import Any, Self


class Child:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._last_words: deque[bytes] = deque(maxlen=8)
        self._listening = asyncio.create_task(self._listen())

    @classmethod
    async def start(cls, module: str, **orders: Any) -> Self:
        pipe = asyncio.subprocess.PIPE
        command = [sys.executable, "-P", "-m", f"{__package__}.{module}"]
        # In a session of its own it misses the terminal's Ctrl-C, so running answers can still finish.
        process = await asyncio.create_subprocess_exec(
            *command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        assert process.stdin
        process.stdin.write(json.dumps(orders).encode() + b"\n")
        return cls(process)

    @property
    def is_alive(self) -> bool:
        return self._process.returncode is None and not self._listening.done()

    @property
    def last_words(self) -> str:
        lines = b"".join(self._last_words).decode(errors="replace").strip().splitlines()
        return lines[-1][:300] if lines else f"It ended with status {self._process.returncode}."

    async def next_report(self) -> dict[str, Any] | None:
        """None means that the child has ended."""
        assert self._process.stdout
        if line := await self._process.stdout.readline():
            report: dict[str, Any] = json.loads(line)
            return report
        return None

    async def has_ended(self) -> bool:
        """Waits a little, as a dying process drops its connections before its end is noticed."""
        await asyncio.wait([self._listening], timeout=2)
        return not self.is_alive

    async def end(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()
        assert self._process.stdin
        self._process.stdin.close()
        await self._process.wait()
        await asyncio.wait([self._listening])

    async def _listen(self) -> None:
        assert self._process.stderr
        while data := await self._process.stderr.read(4096):
            self._last_words.append(data)


class Parent:
    """The child's view."""

    def __init__(self) -> None:
        # Whatever a library prints goes to stderr, so that stdout carries nothing but reports.
        self._reports = os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)
        self.orders: dict[str, Any] = json.loads(sys.stdin.readline())
        self._watch = threading.Thread(target=self._exit_with_parent, daemon=True)
        self._watch.start()

    def report(self, **facts: Any) -> None:
        print(json.dumps(facts), file=self._reports, flush=True)

    def wait(self) -> None:
        self._watch.join()

    @staticmethod
    def _exit_with_parent() -> None:
        while os.read(0, 1):
            pass
        os._exit(0)
