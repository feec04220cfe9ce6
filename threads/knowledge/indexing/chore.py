"""Keeps a child process at work for as long as documents wait."""

import asyncio
import logging
import os
import sys
from functools import cache
from typing import ClassVar
from uuid import UUID

from django.utils import timezone

from sessions_core.pool import Work, pool
from threads.knowledge.embedding import configured_model
from threads.knowledge.indexing.queue import Due, to_embed, to_read, to_scan
from threads.models.prepared import Prepared
from threads.runtime.chores import Chore

logger = logging.getLogger(__name__)

PAUSE_AFTER_FAULT_SECONDS = 10
ONE_CORE = {
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
}


class _Indexing(Chore):
    due: ClassVar[Due]
    role: ClassVar[str]
    lasting: ClassVar[bool] = True

    async def step(self) -> None:
        while await self.lanes.upkeep(_first(type(self).due, configured_model()), timezone.now()):
            command = [sys.executable, "-P", "-m", "threads.knowledge", self.role]
            work = Work(command, environment=os.environ | ONE_CORE, lasting=self.lasting, takes_locks=True)
            ended = await pool.submit(self.role, work)
            if words := ended.errors.decode(errors="replace").strip():
                logger.warning("While indexing files: %s", words)
            if ended.status:
                logger.error("Indexing ended with status %d, and will be tried again.", ended.status)
                await asyncio.sleep(PAUSE_AFTER_FAULT_SECONDS)


class Reading(_Indexing):
    due, role = to_read, "read"
    lasting = False  # No import keeps a new file waiting.


class Scanning(_Indexing):
    due, role = to_scan, "scan"


class Embedding(_Indexing):
    due, role = to_embed, "embed"


@cache
def _first(due: Due, model: str) -> Prepared[UUID]:
    return Prepared(lambda now: due(now).values_list("id", flat=True)[:1])
