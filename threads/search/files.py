"""The text of a message's files, as a model gets it."""

import logging
from collections.abc import Iterator
from uuid import UUID

from threads.models import Attachment, Message

logger = logging.getLogger(__name__)


def files_in(message: Message) -> Iterator[tuple[str, str]]:
    """Each file's name and text, read only as they are asked for. A picture has no text."""
    rows = Attachment.objects.filter(kind=Attachment.Kind.TEXT).exclude(extract="")
    readable = rows.in_bulk([file["id"] for file in message.attachments])
    for file in message.attachments:
        attachment = readable.get(UUID(file["id"]))
        yield file["name"], _text(attachment) if attachment else ""


def _text(attachment: Attachment) -> str:
    try:
        with attachment.extract.open() as extract:
            return bytes(extract.read()).decode(errors="replace")
    except OSError as fault:
        logger.warning("Search can't read the attachment %s: %s", attachment.id, fault)
        return ""
