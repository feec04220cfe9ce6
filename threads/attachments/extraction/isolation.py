"""Runs the readers in a child process, so that no file can take the server's time or memory."""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
from typing import IO

from threads.attachments.extraction.extract import Extract

SECONDS = 30
MEMORY_BYTES = 2**30

_slots = threading.BoundedSemaphore(2)


def extract_from(file: IO[bytes], seconds: int = SECONDS, memory_bytes: int = MEMORY_BYTES) -> Extract:
    command = [sys.executable, "-P", "-m", "threads.attachments.extraction", str(seconds), str(memory_bytes)]
    with _slots, tempfile.TemporaryFile() as copy:
        file.seek(0)
        shutil.copyfileobj(file, copy)
        copy.seek(0)
        try:
            # The child limits its own processor time. On a busy machine, that may take longer to use up.
            output = subprocess.check_output(
                command, stdin=copy, stderr=subprocess.DEVNULL, timeout=4 * seconds
            )
        except subprocess.SubprocessError:
            return Extract(flaw="costly")
    head, _, content = output.partition(b"\n")
    kind, media_type, flaw = json.loads(head)
    return Extract(kind, media_type, flaw, content)
