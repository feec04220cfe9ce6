"""Runs the readers in a child process, so that no file can take the server's time or memory."""

import json
import sys
from collections.abc import Hashable
from typing import IO

from sessions_core.pool import Ended, Job, Work, pool
from threads.attachments.extraction.extract import Extract

SECONDS = 30
MEMORY_BYTES = 2**30


def start_reading(
    person: Hashable, content: bytes | IO[bytes], seconds: int = SECONDS, memory_bytes: int = MEMORY_BYTES
) -> Job:
    command = [sys.executable, "-P", "-m", "threads.attachments.extraction", str(seconds), str(memory_bytes)]
    # The child limits its own processor time. On a busy machine, that takes much longer to use up.
    return pool.submit(person, Work(command, content, seconds=10 * seconds))


def extract_of(ended: Ended) -> Extract:
    if ended.status or ended.exceeded:
        return Extract(flaw="costly")
    head, _, content = ended.output.partition(b"\n")
    kind, media_type, flaw = json.loads(head)
    return Extract(kind, media_type, flaw, content)
