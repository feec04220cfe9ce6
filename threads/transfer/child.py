"""Runs one import, and keeps its record current."""

import threading
from contextlib import suppress
from dataclasses import asdict
from typing import IO
from uuid import UUID

from django.db import OperationalError, connection

from threads import disk
from threads.refusals import Refusal
from threads.transfer.importer import import_file
from threads.transfer.models import Import
from threads.transfer.progress import update_import
from threads.transfer.report import Report

BEAT_SECONDS = 1
DISK_FULL_STATUS = 28


class Abandoned(Exception):
    """The import was taken for dead, or its user is gone."""


def run_import(import_id: UUID, file: IO[bytes]) -> None:
    user = Import.objects.get(id=import_id).user
    latest, over = Report(), threading.Event()

    def progress(report: Report) -> None:
        nonlocal latest
        latest = report
        if over.is_set():
            raise Abandoned

    def beat() -> None:
        while not over.wait(BEAT_SECONDS):
            with suppress(OperationalError):
                if not update_import(import_id, report=asdict(latest)):
                    over.set()
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        report = import_file(file, user, progress)
        update_import(import_id, status=Import.Status.FINISHED, report=asdict(report))
    except Refusal as refusal:
        update_import(import_id, status=Import.Status.FAILED, error=refusal.detail)
    except Abandoned:
        pass
    except Exception as error:
        if disk.is_full(error):  # The server records it, once it can.
            raise SystemExit(DISK_FULL_STATUS) from None
        raise
    finally:
        over.set()
