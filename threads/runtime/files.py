"""Loads what a model gets of the prompts' files."""

from collections.abc import Sequence
from uuid import UUID

from sessions_core.model import Image
from sessions_core.ports import File
from threads.models import Attachment, Message

MAX_IMAGES = 20
MAX_BYTES = 14 * 2**20
"""As Base64, this stays within the smallest request that a provider allows."""


def files_of(messages: Sequence[Message]) -> dict[UUID, list[File]]:
    """By message. The latest files come first when not all can be sent."""
    shapes = [(message.id, shape) for message in messages for shape in message.attachments]
    rows = Attachment.objects.in_bulk([shape["id"] for _, shape in shapes])
    files: dict[UUID, list[File]] = {}
    images = size = 0
    for message_id, shape in reversed(shapes):
        name, note, is_image = shape["name"], shape["note"] or "", shape["kind"] == Attachment.Kind.IMAGE
        images += is_image
        if shape["kind"] == Attachment.Kind.UNUSABLE:
            file = File(name, note=note)
        elif (content := b"" if size > MAX_BYTES else _content(rows.get(UUID(shape["id"])))) is None:
            file = File(name, note="It is missing from the server's storage.")
        elif (size := size + len(content)) > MAX_BYTES or (is_image and images > MAX_IMAGES):
            file = File(name, note="It is left out, to make room for later files.")
        elif is_image:
            file = File(name, image=Image("image/jpeg", content))
        else:
            file = File(name, content.decode(), note=note)
        files.setdefault(message_id, []).insert(0, file)
    return files


def _content(attachment: Attachment | None) -> bytes | None:
    if attachment is None:
        return None
    try:
        with attachment.extract.open() as extract:
            return bytes(extract.read())
    except FileNotFoundError:
        return None
