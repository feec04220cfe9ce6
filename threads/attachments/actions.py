"""Stores uploaded files, gives them to prompts, and removes those that nothing needs."""

import re
from collections.abc import Sequence
from datetime import timedelta
from pathlib import PurePath
from typing import IO, cast

from django.contrib.auth.base_user import AbstractBaseUser
from django.core.files.base import ContentFile, File
from django.core.files.uploadedfile import UploadedFile
from django.db import connection
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from sessions_core.parts import AttachmentShape
from threads.attachments.extraction.extract import MAX_CHARACTERS, Flaw
from threads.attachments.extraction.isolation import extract_from
from threads.attachments.models import NAME_LENGTH, Attachment
from threads.conf import conf
from threads.log.transactions import writing
from threads.models import Thread
from threads.models.ids import parse_id
from threads.refusals import Conflict, Invalid, NotFound, TooLarge
from threads.users import UserId

MAX_ATTACHMENTS = 10
KEEP_UNSENT = timedelta(days=1)
SWEEP_BATCH = 50
# Separators, controls, lone surrogates, and the marks that reverse a name to disguise its ending.
UNSAFE_IN_NAMES = re.compile('[/\\\\"\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]')


def upload_limit() -> tuple[int, str]:
    """The most bytes that a file may hold, and the sentence that says so."""
    megabytes = conf.AGENTSITE_UPLOAD_MEGABYTES
    return megabytes * 2**20, _("A file holds at most %d MB.") % megabytes


def upload(user: AbstractBaseUser, file: "UploadedFile[bytes]") -> Attachment:
    return _store(user.pk, file.name or "", file)


def save_tool_file(name: str, content: bytes) -> AttachmentShape:
    """Nobody can read it before `hand_over`. If its turn ends first, it is swept like an unsent upload."""
    try:
        return attachment_shape(_store(None, name, ContentFile(content)))
    finally:
        _release_connection()


def hand_over(thread: Thread, files: Sequence[AttachmentShape]) -> None:
    rows = Attachment.objects.filter(id__in=[file["id"] for file in files])
    rows.update(sent=True)
    thread.attachments.add(*rows)


def _release_connection() -> None:
    """Reading a file may take long, and others need the pool's connections."""
    if not connection.in_atomic_block:
        connection.close()


def _store(author_id: UserId | None, name: str, file: "File[bytes]") -> Attachment:
    limit, refusal = upload_limit()
    if (file.size or 0) > limit:
        raise TooLarge(refusal)
    _release_connection()
    extract = extract_from(cast(IO[bytes], file))
    attachment = Attachment(
        author_id=author_id,
        name=_safe_name(name),
        size=file.size or 0,
        kind=extract.kind,
        media_type=extract.media_type,
        note=_explain(extract.flaw) if extract.flaw else "",
    )
    try:
        attachment.file.save(str(attachment.id), file, save=False)
        if extract.content:
            attachment.extract.save(f"{attachment.id}.extract", ContentFile(extract.content), save=False)
        with writing():
            attachment.save()
    except Exception:
        _delete_files(attachment)
        raise
    return attachment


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
        attachment.delete()
    _delete_files(attachment)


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
            _delete_files(attachment)
            attachment.delete()
    return True


def _delete_files(attachment: Attachment) -> None:
    attachment.file.delete(save=False)
    attachment.extract.delete(save=False)


def _safe_name(name: str) -> str:
    name = UNSAFE_IN_NAMES.sub("_", name).strip() or "file"
    ending = PurePath(name).suffix[:20] if len(name) > NAME_LENGTH else ""
    return name[: NAME_LENGTH - len(ending)] + ending


def _explain(flaw: Flaw) -> str:
    return {
        "binary": _("The model can’t read this format. It takes PNG, JPEG, GIF, WebP, PDF, DOCX and text."),
        "empty": _("The model gets nothing from this file: it holds no text."),
        "encrypted": _("The model can’t read this file: it is encrypted. Attach a copy without a password."),
        "scanned": _(
            "The model can’t read this PDF: it has no text, like a scan. Attach images of its pages."
        ),
        "damaged": _("The model can’t read this file: it seems to be damaged."),
        "costly": _("The model can’t read this file: opening it takes too much time or memory."),
        "cut": _("The model gets at most the first %s characters.") % f"{MAX_CHARACTERS:,}",
        "partly_scanned": _("Some pages are only pictures. The model gets the text of the others."),
    }[flaw]
