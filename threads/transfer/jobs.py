"""Imports an upload in a child process, which takes neither the server's memory nor its event loop's time.

The child gets the file as its standard input, and no name leads to it, so nothing is left however it ends.
"""

import shutil
import subprocess
import sys
import tempfile
import threading
from dataclasses import asdict
from pathlib import Path
from typing import IO
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.db import connection
from django.utils.translation import get_language

from threads.refusals import TooLarge
from threads.transfer.models import Import
from threads.transfer.progress import begin_import, mark_dead
from threads.transfer.report import Report
from threads.transfer.unpacking import import_limit


def start_import(user: AbstractBaseUser, file: "UploadedFile[bytes]") -> Import:
    limit, refusal = import_limit()
    if (file.size or 0) > limit:
        raise TooLarge(refusal)
    job = begin_import(user, asdict(Report()))
    try:
        with _on_disk(file) as content:
            command = [sys.executable, "-P", "-m", "threads.transfer", str(job.id), get_language() or "en"]
            child = subprocess.Popen(command, stdin=content)
    except OSError:
        mark_dead(job.id)
        raise
    threading.Thread(target=_outlive, args=(child, job.id), daemon=True).start()
    return job


def _on_disk(file: "UploadedFile[bytes]") -> IO[bytes]:
    if isinstance(file, TemporaryUploadedFile):
        return Path(file.temporary_file_path()).open("rb")
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    shutil.copyfileobj(file, copy)
    copy.flush()
    return copy


def _outlive(child: subprocess.Popen[bytes], import_id: UUID) -> None:
    if child.wait():
        try:
            mark_dead(import_id)
        finally:
            connection.close()
