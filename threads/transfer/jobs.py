"""Imports an upload in a child process, which takes neither the server's memory nor its event loop's time.

The child gets the file as its standard input, and no name leads to it, so nothing is left however it ends.
"""

import logging
import os
import shutil
import sys
import tempfile
import threading
import time
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import asdict
from io import BufferedRandom
from typing import IO
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.core.files.uploadedfile import UploadedFile
from django.db import connection
from django.utils import translation
from django.utils.translation import gettext as _

from sessions_core.pool import Job, LineFull, Work, pool
from threads.refusals import Busy, TooLarge
from threads.runtime.lanes import PASSING_FAULTS
from threads.transfer.child import DISK_FULL_STATUS
from threads.transfer.models import Import
from threads.transfer.progress import begin_import, mark_dead, update_import
from threads.transfer.report import Report
from threads.transfer.unpacking import import_limit

logger = logging.getLogger(__name__)

BEAT_SECONDS = 3.0


def start_import(user: AbstractBaseUser, file: "UploadedFile[bytes]") -> Import:
    limit, refusal = import_limit()
    if (file.size or 0) > limit:
        raise TooLarge(refusal)
    content, language = _kept_open(file), translation.get_language() or "en"
    try:
        record = begin_import(user, asdict(Report()))
        command = [sys.executable, "-P", "-m", "threads.transfer", str(record.id), language]
        try:
            job = pool.submit(user.pk, Work(command, content, lasting=True, takes_locks=True))
        except LineFull:
            mark_dead(record.id)
            raise Busy(_("Too many of your files wait to be read. Try again when they are done.")) from None
    except BaseException:
        content.close()
        raise
    job.add_done_callback(lambda _job: content.close())
    threading.Thread(
        target=translation.override(language)(_follow), args=(job, record.id), daemon=True
    ).start()
    return record


def _kept_open(file: "UploadedFile[bytes]") -> IO[bytes]:
    """The request closes its own when it ends."""
    if isinstance(file.file, BufferedRandom):
        content: IO[bytes] = os.fdopen(os.dup(file.fileno()), "rb")
    else:
        content = tempfile.TemporaryFile()  # noqa: SIM115
        shutil.copyfileobj(file, content)
    content.seek(0)
    return content


def _follow(job: Job, import_id: UUID) -> None:
    """Shows that the import lives, also while it waits for a seat, and records a death."""
    while wait([job], BEAT_SECONDS).not_done:
        with suppress(*PASSING_FAULTS):
            if not update_import(import_id):
                job.cancel()
                connection.close()
                return None
        connection.close()
    if (error := _failure(job, import_id)) is None:
        return None
    while True:
        try:
            return mark_dead(import_id, error)
        except PASSING_FAULTS:
            time.sleep(BEAT_SECONDS)
        finally:
            connection.close()


def _failure(job: Job, import_id: UUID) -> str | None:
    """None if the child has recorded its own end. Empty if only the log can say why it hasn't."""
    if error := job.exception():
        logger.error("The import %s could not start: %s", import_id, error)
        return ""
    ended = job.result()
    if ended.status == DISK_FULL_STATUS:
        return _("The server’s disk was full. When it has room, import the file again to add the rest.")
    if ended.status or ended.errors:
        level, words = (
            logging.ERROR if ended.status else logging.WARNING,
            ended.errors.decode(errors="replace"),
        )
        logger.log(level, "The import %s ended with status %d. %s", import_id, ended.status, words)
    return "" if ended.status else None
