"""Loads what a model gets of the prompts' files, and of the images that tools made."""

from collections.abc import Sequence
from uuid import UUID

from sessions_core.model import Image
from sessions_core.ports import REQUEST_FILE_BYTES, File
from threads.models import Message, Thread

MAX_IMAGES = 20
EXTRACT_TYPE = "image/jpeg"


def files_of(thread: Thread, messages: Sequence[Message]) -> dict[UUID, list[File]]:
    """By message. The latest files come first when not all can be sent."""
    shapes = [(message.id, shape) for message in messages for shape in message.attachments]
    if not shapes:
        return {}
    rows = thread.attachments.in_bulk([shape["id"] for _, shape in shapes])
    files: dict[UUID, list[File]] = {}
    images = size = 0
    for message_id, shape in reversed(shapes):
        name, note, is_image = shape["name"], shape["note"] or "", shape["kind"] == "image"
        images += is_image
        row = rows.get(UUID(shape["id"]))
        if shape["kind"] == "unusable":
            file = File(name, note=note)
        elif (content := b"" if size > REQUEST_FILE_BYTES else row.extracted() if row else None) is None:
            file = File(name, note="It is missing from the server's storage.")
        elif (size := size + len(content)) > REQUEST_FILE_BYTES or (is_image and images > MAX_IMAGES):
            file = File(name, note="It is left out, to make room for later files.")
        elif is_image:
            file = File(name, image=Image(EXTRACT_TYPE, content))
        else:
            file = File(name, content.decode(), note=note)
        files.setdefault(message_id, []).insert(0, file)
    return files


def images_of(thread: Thread, ids: Sequence[str]) -> dict[str, Image]:
    rows = thread.attachments.filter(id__in=ids, kind="image")
    return {str(row.id): Image(EXTRACT_TYPE, content) for row in rows if (content := row.extracted())}
