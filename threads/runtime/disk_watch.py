"""Knows whether this process has room to store anything, and tells viewers and the operator of a change."""

import asyncio
import logging
import secrets
import shutil
import tempfile
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import DatabaseError

from threads import disk
from threads.conf import conf
from threads.log.transactions import writing
from threads.models import Process
from threads.runtime import metrics
from threads.runtime.chores import Chore
from threads.runtime.lanes import Lanes
from threads.runtime.viewers import Viewers

logger = logging.getLogger(__name__)

ROOM_BYTES = 2**19
"""A disk is full until it takes this much. A small write may fit while the others fail."""
QUIET_SECONDS = 3.0
"""It also counts as full for so long after the database refused a write, which the tick repeats sooner."""


class DiskWatch(Chore):
    """It writes only after a sign of trouble."""

    seconds = 1.0

    def __init__(self, lanes: Lanes, viewers: Viewers) -> None:
        super().__init__(lanes)
        self._viewers = viewers
        with suppress(OSError):
            tempfile.gettempdir()  # Python chooses it once, by a write that a full disk would refuse.
        self._refused_at = -QUIET_SECONDS
        self.cause = ""
        """What has no room, in words for the operator."""

    @property
    def full(self) -> bool:
        return bool(self.cause)

    async def step(self) -> None:
        was_full = self.full
        refusal = disk.failures.pop("database", "")
        # One file that was too large for the room that is left doesn't make a disk full.
        suspect = bool(disk.failures.pop("files", "")) or was_full
        if refusal:
            self._refused_at, self.cause = time.monotonic(), f"The database: {refusal}"
        elif time.monotonic() - self._refused_at > QUIET_SECONDS:
            self.cause = await asyncio.to_thread(_try_folders, suspect=suspect) or (
                await self.lanes.upkeep(_try_database) if was_full else ""
            )
        if self.full == was_full:
            return
        metrics.disk_full.set(self.full)
        if self.full:
            logger.error("The disk is full. Answers wait, and new writes are refused. %s", self.cause)
        else:
            logger.warning("The disk has room again.")
        for follower in list(self._viewers.followers):
            await follower.catch_up()


def _try_folders(*, suspect: bool) -> str:
    for folder in (Path(conf.AGENTSITE_DATA_DIR), Path(settings.MEDIA_ROOT), Path(tempfile.gettempdir())):
        if cause := _try_folder(folder, suspect=suspect):
            return f"{folder}: {cause}"
    return ""


def _try_folder(folder: Path, *, suspect: bool) -> str:
    try:
        if suspect or shutil.disk_usage(folder).free < ROOM_BYTES:
            with tempfile.TemporaryFile(dir=folder) as file:
                file.write(secrets.token_bytes(ROOM_BYTES))
    except OSError as error:
        if disk.is_full(error):
            return str(error)
    return ""


def _try_database() -> str:
    """The row is that of a process which fell silent long ago, so any tick removes it if we can't."""
    padding = [secrets.token_hex(ROOM_BYTES // 2)]
    silent = Process(id=uuid4(), host="", pid=0, beat_at=datetime.fromtimestamp(0, UTC), sessions=padding)
    try:
        with writing():
            silent.save(force_insert=True)
        with writing():
            silent.delete()
    except DatabaseError as error:
        if not disk.is_full(error):
            raise
        disk.failures.pop("database", None)
        return f"The database: {error}"
    return ""
