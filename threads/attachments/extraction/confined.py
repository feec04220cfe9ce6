"""The inside of a process that reads one file and then ends."""

import json
import resource
from contextlib import suppress

from threads.attachments.extraction.extract import Extract, Limits, unusable


def restrict(limits: Limits) -> None:
    most = {
        resource.RLIMIT_CPU: limits.seconds + limits.ocr_seconds // 4,  # The pages are drawn here.
        resource.RLIMIT_AS: limits.memory_bytes,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in most.items():
        with suppress(ValueError):  # It is lower already, or this system doesn't have it.
            resource.setrlimit(kind, (limit, limit))


def read_confined(data: bytes, limits: Limits, *, images_as_text: bool = False) -> Extract:
    from threads.attachments.extraction.readers import read

    restrict(limits)
    try:
        return read(data, limits, images_as_text=images_as_text)
    except MemoryError:
        return unusable("costly")
    except Exception:  # Parsers raise anything at all on a broken file.
        return unusable("damaged")


def packed(extract: Extract) -> bytes:
    return json.dumps([extract.kind, extract.media_type, extract.flaws]).encode() + b"\n" + extract.content


def unpacked(output: bytes) -> Extract:
    head, _, content = output.partition(b"\n")
    kind, media_type, flaws = json.loads(head)
    return Extract(kind, media_type, flaws, content)
