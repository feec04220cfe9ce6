"""The text of a message's files, as a model gets it."""

import logging
from collections.abc import Iterator
from uuid import UUID

from threads.models import Message

logger = logging.getLogger(__name__)


def files_in(message: Message) -> Iterator[tuple[str, str]]:
    """Each file's name and text, read only as they are asked for. A picture has no text."""
    if not message.attachments:
        return
    rows = message.thread.attachments.filter(kind="text").exclude(extract="")
    readable = rows.in_bulk([file["id"] for file in message.attachments])
    for file in message.attachments:
        content = b""
        try:
            if attachment := readable.get(UUID(file["id"])):
                with attachment.extract.open() as extract:
                    content = extract.read()
        except OSError as fault:
            logger.warning("Search can't read the attachment %s: %s", file["id"], fault)
        yield file["name"], content.decode(errors="replace")
