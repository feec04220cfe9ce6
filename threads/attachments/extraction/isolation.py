"""Runs the readers in a child process, so that no file can take the server's time or memory."""

import json
import sys
from collections.abc import Hashable
from dataclasses import asdict
from typing import IO

from sessions_core.pool import Ended, Job, Work, pool
from threads.attachments.extraction.confined import unpacked
from threads.attachments.extraction.extract import Extract, Limits, unusable

USUAL = Limits()


def start_reading(person: Hashable, content: bytes | IO[bytes], limits: Limits = USUAL) -> Job:
    return _start(person, content, limits)


def start_drawing(person: Hashable, pdf: bytes | IO[bytes], page: int) -> Job:
    """Its output is a JPEG, or empty if there is no such page."""
    return _start(person, pdf, USUAL, str(page))


def extract_of(ended: Ended) -> Extract:
    return unusable("costly") if ended.status or ended.exceeded else unpacked(ended.output)


def _start(person: Hashable, content: bytes | IO[bytes], limits: Limits, *more: str) -> Job:
    command = [sys.executable, "-P", "-m", __package__, json.dumps(asdict(limits)), *more]
    return pool.submit(person, Work(command, content, seconds=limits.clock_seconds))
