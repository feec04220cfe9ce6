"""Reads a file from standard input. Writes a line of JSON about its extract, then the extract's content."""

import json
import resource
import sys
from contextlib import suppress

from threads.attachments.extraction.extract import Extract
from threads.attachments.extraction.readers import read


def main(seconds: int, memory_bytes: int) -> None:
    limits = {resource.RLIMIT_CPU: seconds, resource.RLIMIT_AS: memory_bytes, resource.RLIMIT_CORE: 0}
    for kind, limit in limits.items():
        with suppress(ValueError):  # It is lower already, or this system doesn't have it.
            resource.setrlimit(kind, (limit, limit))
    try:
        extract = read(sys.stdin.buffer.read())
    except MemoryError:
        extract = Extract(flaw="costly")
    except Exception:  # Parsers raise anything at all on a broken file.
        extract = Extract(flaw="damaged")
    head = json.dumps([extract.kind, extract.media_type, extract.flaw])
    sys.stdout.buffer.write(head.encode() + b"\n" + extract.content)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
