"""Reads a file in a fork of the indexer: it has the limits of any reader, and starts in milliseconds."""

import multiprocessing
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from mmap import PAGESIZE
from multiprocessing.connection import Connection
from pathlib import Path

from threads.attachments.extraction.confined import packed, read_confined, unpacked
from threads.attachments.extraction.extract import Extract, Limits, unusable
from threads.attachments.extraction.readers import read

POLL_SECONDS = 5


def read_forked(data: bytes, limits: Limits, while_waiting: Callable[[], None]) -> Extract:
    _warm_up()
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    fork = context.Process(target=_read, args=(data, limits, theirs))
    give_up = time.monotonic() + limits.clock_seconds
    with ours:
        with theirs:
            fork.start()
        try:
            while not ours.poll(POLL_SECONDS):
                if time.monotonic() > give_up:
                    return unusable("costly")
                while_waiting()
            return unpacked(ours.recv_bytes())
        except (EOFError, OSError):
            return unusable("costly")
        finally:
            fork.kill()
            fork.join()


@cache
def _warm_up() -> None:
    """Loads the tables for encodings once, which each fork would do again."""
    read(b"Caf\xe9")


def _read(data: bytes, limits: Limits, parent: Connection) -> None:
    with suppress(FileNotFoundError):  # Only Linux has it, and only Linux enforces the limit.
        inherited = int(Path("/proc/self/statm").read_text().split()[0]) * PAGESIZE
        limits = replace(limits, memory_bytes=limits.memory_bytes + inherited)
    parent.send_bytes(packed(read_confined(data, limits, images_as_text=True)))
