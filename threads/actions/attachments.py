"""How uploads become part of a thread."""

from collections.abc import Iterable, Sequence

from django.utils.translation import gettext as _

from threads.log.shapes import Shape, attachment_shape
from threads.models import Attachment, Message, Thread
from threads.models.ids import parse_id
from threads.refusals import Invalid, NotFound

MAX_ATTACHMENTS = 10


def attach(thread: Thread, user_id: int, ids: Sequence[object]) -> list[Shape]:
    """Give a prompt its author's uploads, or files that this thread already holds."""
    if len(ids) > MAX_ATTACHMENTS:
        raise Invalid(_("A prompt takes at most %d files.") % MAX_ATTACHMENTS, "attachments")
    unsent = Attachment.objects.select_for_update().filter(sent=False, author=user_id)
    found = []
    for text in dict.fromkeys(map(str, ids)):
        try:
            key = parse_id(text)
            found.append(unsent.filter(id=key).first() or thread.attachments.get(id=key))
        except (NotFound, Attachment.DoesNotExist):
            raise Invalid(_("A file is not there, or no longer. Upload it again."), "attachments") from None
    if found:
        Attachment.objects.filter(id__in=[attachment.id for attachment in found]).update(sent=True)
        thread.attachments.add(*found)
    return [attachment_shape(attachment) for attachment in found]


def carry_attachments(thread: Thread, messages: Iterable[Message]) -> None:
    """Let a thread hold the files of messages that were copied into it."""
    thread.attachments.add(*{shape["id"] for message in messages for shape in message.attachments})
