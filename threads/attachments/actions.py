"""Gives uploaded files to prompts, and removes those that nothing needs."""

from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from sessions_core.parts import AttachmentShape
from threads.attachments.models import Attachment
from threads.attachments.storing import remove, save_tool_file, upload
from threads.log.transactions import writing
from threads.models import Thread
from threads.models.ids import parse_id
from threads.refusals import Conflict, Invalid, NotFound
from threads.runtime.lanes import Lanes
from threads.users import UserId

__all__ = [
    "attach",
    "attachment_shape",
    "discard",
    "hand_over",
    "readable",
    "store_tool_file",
    "sweep_uploads",
    "upload",
]

MAX_ATTACHMENTS = 10
KEEP_UNSENT = timedelta(days=1)
SWEEP_BATCH = 50


async def store_tool_file(lanes: Lanes, person: UserId | None, name: str, content: bytes) -> AttachmentShape:
    return attachment_shape(await save_tool_file(lanes, person, name, content))


def hand_over(thread: Thread, files: Sequence[AttachmentShape]) -> None:
    rows = Attachment.objects.filter(id__in=[file["id"] for file in files])
    rows.update(sent=True)
    thread.attachments.add(*rows)


def attach(thread: Thread, user_id: UserId, ids: Sequence[object]) -> list[AttachmentShape]:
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
    if shapes := [attachment_shape(attachment) for attachment in found]:
        hand_over(thread, shapes)
    return shapes


def attachment_shape(attachment: Attachment) -> AttachmentShape:
    return {
        "id": str(attachment.id),
        "name": attachment.name,
        "size": attachment.size,
        "kind": attachment.kind,
        "media_type": attachment.media_type,
        "note": attachment.note or None,
    }


def readable(attachment_id: str, user: AbstractBaseUser) -> Attachment:
    missing = _("There is no such file.")
    found = Attachment.objects.readable_by(user.pk).filter(id=parse_id(attachment_id, missing)).first()
    if found is None:
        raise NotFound(missing)
    return found


def discard(attachment_id: str, user: AbstractBaseUser) -> None:
    with writing():
        attachment = readable(attachment_id, user)
        if not Attachment.objects.select_for_update().filter(id=attachment.id, sent=False).first():
            raise Conflict(_("That file has been sent, and stays with its thread."))
        attachment.author = None  # No prompt can take it now.
        attachment.save(update_fields=["author"])
    remove(attachment)


def sweep_uploads() -> bool:
    """Remove a batch of files that were never sent, or whose threads are gone. False when there is none."""
    held = Attachment.threads.through.objects.filter(attachment=OuterRef("id"))
    due = Attachment.objects.filter(~Exists(held)).exclude(
        sent=False, created_at__gt=timezone.now() - KEEP_UNSENT
    )
    if not (ids := list(due.values_list("id", flat=True)[:SWEEP_BATCH])):
        return False
    with writing():
        # Locked before it is looked at again, in case a prompt is taking one of them just now.
        list(Attachment.objects.select_for_update().filter(id__in=ids).order_by("id"))
        for attachment in due.filter(id__in=ids):
            remove(attachment)
    return True
