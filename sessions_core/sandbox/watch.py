"""Holds running code to the limits that the kernel has no setting for."""

import os
import select
import signal
import time
from pathlib import Path

from sessions_core.sandbox.folder import Folder
from sessions_core.sandbox.orders import Limit, Limits

POLL_SECONDS = 0.025
BLOCK_BYTES = 2**16


class Watch:
    def __init__(self, pid: int, pipe: int, folder: Folder, limits: Limits) -> None:
        self._pid, self._pipe, self._folder, self._limits = pid, pipe, folder, limits
        self._ended = os.pidfd_open(pid)
        # Opened now, since it passes to root when the process begins to exit.
        self._counters = os.open(f"/proc/{pid}/io", os.O_RDONLY)
        self._began = 0.0
        self.output = bytearray()

    def until_the_end(self) -> tuple[int, Limit | None]:
        """The exit status, and the limit that was passed. The process is dead when this returns."""
        self._began = time.monotonic()
        sources, due, exceeded = [self._pipe, self._ended], 0.0, None
        while not exceeded:
            ready = select.select(sources, [], [], POLL_SECONDS)[0]
            if self._pipe in ready:
                self.output += (block := os.read(self._pipe, BLOCK_BYTES))
                if not block:
                    sources.remove(self._pipe)
            elif ready:
                exceeded = self._exceeded()
                break
            if time.monotonic() > due:
                exceeded, due = self._exceeded(), time.monotonic() + POLL_SECONDS
        os.kill(self._pid, signal.SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1]), exceeded

    def _exceeded(self) -> Limit | None:
        limits = self._limits
        if len(self.output) > limits.output_bytes:
            return "output"
        if time.monotonic() - self._began > limits.seconds:
            return "seconds"
        if Path(f"/proc/{self._pid}/task").stat().st_nlink - 2 > limits.threads:
            return "threads"
        if self._written() > limits.disk_bytes:
            return "disk"
        return self._folder.exceeded(limits)

    def _written(self) -> int:
        """By the kernel's count, which includes files that are deleted but still open."""
        counters = dict(line.split(b": ") for line in os.pread(self._counters, 1024, 0).splitlines())
        return max(int(counters[b"wchar"]), int(counters[b"write_bytes"]))
