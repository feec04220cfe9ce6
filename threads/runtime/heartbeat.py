"""Tells the other processes that this one lives, and finds the turns of those that don't."""

import os
import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

from django.db.models.functions import Now
from filelock import FileLock, Timeout

from threads.conf import conf
from threads.log.transactions import writing
from threads.models import Process, Turn
from threads.models.prepared import Prepared

SILENCE = timedelta(seconds=10)
LAPSE_SECONDS = 7.0
"""After so long without a beat of its own, a process can't tell whose silence it was."""

_others = Prepared(lambda own: Process.objects.exclude(id=own).values_list("id", flat=True))
_ownerless = Prepared(
    lambda: (
        Turn.objects.filter(status=Turn.Status.RUNNING)
        .exclude(owner__in=Process.objects.values("id"))
        .values_list("thread_id", "id", "owner")
    )
)


class Heartbeat:
    """Silence is judged on the database's clock.

    Processes that share a data folder also hold a lock file each, which the system frees when one dies,
    so a restart after `kill -9` need not wait out the silence.
    """

    def __init__(self) -> None:
        self.id = uuid4()
        self._folder = Path(conf.AGENTSITE_DATA_DIR) / "processes"
        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder.mkdir(exist_ok=True)
        self._lock = FileLock(self._lock_path(self.id), thread_local=False)
        self._lock.acquire()
        self._missed_beats = 0
        self._beat_at = time.monotonic()

    def beat(self, busiest: Sequence[dict[str, Any]] = (), session_count: int = 0) -> None:
        news = {"beat_at": Now(), "sessions": busiest, "session_count": session_count}
        patience, self._missed_beats = self._missed_beats, 3
        with writing():
            if not Process.objects.filter(id=self.id).update(**news):
                Process.objects.create(id=self.id, host=socket.gethostname(), pid=os.getpid(), **news)
        if not self._has_lapsed():
            self._missed_beats = max(patience - 1, 0)
        self._beat_at = time.monotonic()

    def orphans(self) -> list[tuple[UUID, UUID, UUID | None]]:
        """The thread, id and owner of each running turn whose owner is gone."""
        if self._missed_beats or self._has_lapsed():
            # The database was away for everyone, perhaps. The others get time to beat again.
            return []
        if others := _others(self.id):
            silent = set(Process.objects.filter(beat_at__lt=Now() - SILENCE).values_list("id", flat=True))
            if self._has_lapsed():
                return []
            if gone := [id for id in others if self._has_died(id) or id in silent]:
                with writing():
                    Process.objects.filter(id__in=gone).delete()
        self._sweep_locks()
        return _ownerless()

    def leave(self) -> None:
        try:
            with writing():
                Process.objects.filter(id=self.id).delete()
        finally:
            self._lock.release()
            self._lock_path(self.id).unlink(missing_ok=True)

    def _has_lapsed(self) -> bool:
        return time.monotonic() - self._beat_at > LAPSE_SECONDS

    def _sweep_locks(self) -> None:
        """Remove what is left by a process that died before its first beat, or after it fell silent."""
        if others := {path.stem for path in self._folder.glob("*.lock")} - {str(self.id)}:
            for process_id in others - set(map(str, Process.objects.values_list("id", flat=True))):
                self._has_died(process_id)

    def _lock_path(self, process_id: UUID | str) -> Path:
        return self._folder / f"{process_id}.lock"

    def _has_died(self, process_id: UUID | str) -> bool:
        path = self._lock_path(process_id)
        if path.exists():
            with suppress(Timeout):
                FileLock(path).acquire(blocking=False).lock.release()
                path.unlink(missing_ok=True)
                return True
        return False
