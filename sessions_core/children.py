"""Runs one command to its end, at low priority, in a process group that can't outlive this process."""

import os
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Literal

GUARD = ("/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0")
"""Kills its process group once its input ends, which the system sees to however we die."""
NICENESS, LATER_NICENESS = 4, 12
HEAD_START_SECONDS = 1.0
"""So long a child has the higher of the two priorities, so that small work is quick on a busy machine."""
POLL_SECONDS = 0.05
BLOCK_BYTES = 2**16
ERROR_BYTES = 2**16

Stdin = bytes | IO[bytes] | Callable[[IO[bytes]], None]


@dataclass(frozen=True, slots=True)
class Work:
    command: Sequence[str]
    stdin: Stdin = b""
    """A file must be a real one, and stay open until the work has ended. It is read from its position.
    A function writes the input once the work has a seat, so that waiting work takes no room."""
    seconds: float | None = None
    """On the clock, from the child's start."""
    output_bytes: int = 2**24
    environment: Mapping[str, str] | None = None
    """None passes on ours, which holds the site's secrets."""
    folder: str | None = None
    lasting: bool = False
    """It may run for many minutes."""
    takes_locks: bool = False
    """It keeps its first priority, since the server would wait for whatever it holds while it starves."""


@dataclass(frozen=True, slots=True)
class Ended:
    status: int
    """Negative for a signal."""
    output: bytes
    errors: bytes
    """The end of its stderr."""
    exceeded: Literal["seconds", "output_bytes"] | None = None


class Child:
    def __init__(self, work: Work) -> None:
        self._work = work
        self._killed = False
        self._output, self._errors = bytearray(), bytearray()

    def kill(self) -> None:
        """From any thread, at any time. `run` then returns soon."""
        self._killed = True

    def run(self) -> Ended:
        """Raises `OSError` if it can't start. No process of the group is left when this returns."""
        work, pipe = self._work, subprocess.PIPE
        with ExitStack() as stack:
            stdin = stack.enter_context(_as_file(work.stdin))
            # Not a session: Linux shares processors equally between those, whatever their priority.
            guard = stack.enter_context(subprocess.Popen(GUARD, stdin=pipe, env={}, process_group=0))
            process = stack.enter_context(
                subprocess.Popen(
                    work.command,
                    stdin=stdin,
                    stdout=pipe,
                    stderr=pipe,
                    env=work.environment,
                    cwd=work.folder,
                    process_group=guard.pid,
                )
            )
            stack.callback(process.kill)  # It may have left the group.
            stack.callback(_kill_group, guard.pid)
            _lower_priority(guard.pid, NICENESS)
            exceeded = self._follow(process, guard.pid)
        output = bytes(self._output[: work.output_bytes])
        return Ended(process.returncode, output, bytes(self._errors), exceeded)

    def _follow(
        self, process: "subprocess.Popen[bytes]", group: int
    ) -> Literal["seconds", "output_bytes"] | None:
        work, began = self._work, time.monotonic()
        lowered = work.takes_locks
        with selectors.DefaultSelector() as pipes:
            for pipe, kept in ((process.stdout, self._output), (process.stderr, self._errors)):
                assert pipe is not None
                pipes.register(pipe, selectors.EVENT_READ, kept)
            while not self._killed:
                if exited := process.poll() is not None:
                    _kill_group(group)  # What it started may hold its pipes open.
                if not self._read(pipes, 0 if exited else POLL_SECONDS):
                    if exited:
                        break
                    if not pipes.get_map():
                        with suppress(subprocess.TimeoutExpired):
                            process.wait(POLL_SECONDS)
                if len(self._output) > work.output_bytes:
                    return "output_bytes"
                age = time.monotonic() - began
                if work.seconds is not None and age > work.seconds:
                    return "seconds"
                if not lowered and age > HEAD_START_SECONDS:
                    _lower_priority(group, LATER_NICENESS)
                    lowered = True
        return None

    def _read(self, pipes: selectors.BaseSelector, seconds: float) -> bool:
        ready = pipes.select(seconds) if pipes.get_map() else []
        for pipe, _events in ready:
            if block := os.read(pipe.fd, BLOCK_BYTES):
                pipe.data.extend(block)
            else:
                pipes.unregister(pipe.fd)
        del self._errors[:-ERROR_BYTES]
        return bool(ready)


@contextmanager
def _as_file(content: Stdin) -> Iterator[IO[bytes]]:
    if not (isinstance(content, bytes) or callable(content)):
        yield content
        return
    with tempfile.TemporaryFile() as file:
        if callable(content):
            content(file)
        else:
            file.write(content)
        file.seek(0)
        yield file


def _lower_priority(group: int, niceness: int) -> None:
    with suppress(ProcessLookupError, PermissionError):  # It has ended, or is lower already.
        os.setpriority(os.PRIO_PGRP, group, os.getpriority(os.PRIO_PROCESS, 0) + niceness)


def _kill_group(group: int) -> None:
    """The guard is reaped last, so its number can't have gone to another group."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
