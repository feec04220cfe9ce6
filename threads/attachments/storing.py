"""Takes a file in: has a child process read it, and stores it with what a model can take of it."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import PurePath
from typing import IO

from django.contrib.auth.base_user import AbstractBaseUser
from django.core.files.base import ContentFile, File
from django.core.files.uploadedfile import UploadedFile
from django.db import DatabaseError, connection
from django.utils.translation import gettext as _

from sessions_core.pool import MOST_WAITING, Ended, Job, LineFull
from threads.attachments.extraction.extract import Extract
from threads.attachments.extraction.isolation import extract_of, start_reading
from threads.attachments.models import NAME_LENGTH, Attachment
from threads.attachments.notes import note_on
from threads.conf import conf
from threads.log.transactions import writing
from threads.refusals import RateLimited, TooLarge
from threads.runtime.lanes import Lanes
from threads.runtime.request_seats import leave_seat
from threads.users import UserId

# Separators, controls, lone surrogates, and the marks that reverse a name to disguise its ending.
UNSAFE_IN_NAMES = re.compile('[/\\\\"\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]')


def upload_limit() -> tuple[int, str]:
    """The most bytes that a file may hold, and the sentence that says so."""
    megabytes = conf.AGENTSITE_UPLOAD_MEGABYTES
    return megabytes * 2**20, _("A file holds at most %d MB.") % megabytes


def upload(user: AbstractBaseUser, file: "UploadedFile[bytes]") -> Attachment:
    check_size(file.size or 0)
    extract = extract_of(wait_for_child(file, partial(start_reading, user.pk)))
    return _store(user.pk, file.name or "", file, extract)


async def save_tool_file(lanes: Lanes, person: UserId | None, name: str, content: bytes) -> Attachment:
    """Nobody can read it before `hand_over`. If its turn ends first, it is swept like an unsent upload."""
    check_size(len(content))
    with _taking_turns():
        job = start_reading(person, content)
    extract = extract_of(await job)

    def store() -> Attachment:
        try:
            return _store(None, name, ContentFile(content), extract)
        finally:
            connection.close()

    return await lanes.files(store)


def remove(attachment: Attachment) -> None:
    """The row goes last, as it came first: after a kill, every file still has a row for the sweep to find."""
    attachment.file.delete(save=False)
    attachment.extract.delete(save=False)
    with writing():
        attachment.delete()


def check_size(size: int) -> None:
    limit, refusal = upload_limit()
    if size > limit:
        raise TooLarge(refusal)


def wait_for_child(file: "IO[bytes] | File[bytes]", start: Callable[[IO[bytes]], Job]) -> Ended:
    """In a request, which keeps its seat until the job waits in the pool. The child gets a real file."""
    with tempfile.TemporaryFile() as copy:
        file.seek(0)
        shutil.copyfileobj(file, copy)
        copy.seek(0)
        with _taking_turns():
            job = start(copy)
        leave_seat()
        return job.result()


@contextmanager
def _taking_turns() -> Iterator[None]:
    try:
        yield
    except LineFull:
        raise RateLimited(_("At most %d of your files may wait to be read.") % MOST_WAITING, 5) from None


def _store(author_id: UserId | None, name: str, file: "File[bytes]", extract: Extract) -> Attachment:
    attachment = Attachment(
        author_id=author_id,
        name=_safe_name(name),
        size=file.size or 0,
        kind=extract.kind,
        media_type=extract.media_type,
        note=note_on(extract.flaws),
    )
    contents = [(attachment.file, str(attachment.id), file)]
    if extract.content:
        contents.append((attachment.extract, f"{attachment.id}.extract", ContentFile(extract.content)))
    for stored, file_name, _content in contents:
        stored.name = stored.field.generate_filename(attachment, file_name)
    with writing():
        attachment.save(force_insert=True)
    try:
        for stored, _name, content in contents:
            if (given := stored.storage.save(stored.name, content)) != stored.name:
                stored.name = given  # A project's storage may choose its own names.
                with writing():
                    attachment.save()
    except Exception:
        with suppress(DatabaseError):
            remove(attachment)
        raise
    return attachment


def _safe_name(name: str) -> str:
    name = UNSAFE_IN_NAMES.sub("_", name).strip() or "file"
    ending = PurePath(name).suffix[:20] if len(name) > NAME_LENGTH else ""
    return name[: NAME_LENGTH - len(ending)] + ending
